// How each server in the race is asked to run an entity.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

async function post(url: string, body: object): Promise<string> {
  const req = request(url, { method: "POST", headers: { "content-type": "application/json" }, timeout: 120_000 });
  req.on("timeout", () => req.destroy(new Error(`no answer from ${url}`)));
  const [res] = await once(req.end(JSON.stringify(body)), "response");
  const reply = await text(res);
  if (res.statusCode >= 300) throw new Error(`${res.statusCode} from ${url}: ${reply.slice(0, 200)}`);
  return reply;
}

interface Dialect {
  failure: RegExp;
  run(base: string, id: string, input: string, modelUrl: string): Promise<string>;
}

export const DIALECTS: Record<string, Dialect> = {
  responses: {
    failure: /"type": ?"(error|response\.failed)"/,
    run: (base, id, input) => post(`${base}/v1/responses`, { metadata: { entity_id: id }, input, stream: true }),
  },
  mastra: {
    failure: /"type":"error"|"status":"failed"/,
    run: (base, id, input) =>
      id === "bench_agent"
        ? post(`${base}/api/agents/${id}/stream`, { messages: input })
        : post(`${base}/api/workflows/${id}/stream?runId=${randomUUID()}`, { inputData: { n: 0 } }),
  },
  adk: {
    failure: /"error(Message)?":/,
    async run(base, appName, input) {
      const sessionId = randomUUID();
      await post(`${base}/apps/${appName}/users/u/sessions/${sessionId}`, {});
      const newMessage = { role: "user", parts: [{ text: input }] };
      return post(`${base}/run_sse`, { appName, userId: "u", sessionId, streaming: true, newMessage });
    },
  },
  floor: {
    failure: /scripted_error/,
    async run(_base, _id, input, modelUrl) {
      const messages = [{ role: "user", content: input }];
      const tools = [{ type: "function", function: { name: "get_weather", parameters: { type: "object" } } }];
      for (;;) {
        const reply = await post(`${modelUrl}/chat/completions`, { model: "scripted", stream: true, messages, tools });
        if (!reply.includes("tool_calls")) return reply;
        messages.push({ role: "assistant", content: "" }, { role: "tool", content: "21" });
      }
    },
  },
};
