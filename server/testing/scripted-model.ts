// An OpenAI-compatible chat-completions server on loopback whose reply is scripted by the prompt,
// so that different products can be given exactly the same work.
//
// Words in the last user message steer the reply:
//   tokens=N    the answer is N deltas "w0 ", "w1 ", ...                        (default 20)
//   tools=N     N rounds of calls to the first tool offered, before the answer  (default 0)
//   parallel=N  calls in each round                                             (default 1)
//   delay=MS    wait before the first chunk of every reply
//   gap=MS      wait between text deltas
//   status=N    answer with that HTTP status and an OpenAI-style error
//   cut=N       drop the connection after N text deltas
//   badargs=1   tool arguments are not valid JSON
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

interface Schema {
  type?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
}

interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
}

interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; parameters?: Schema } }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
}

export interface ScriptedModel {
  /** The value for OPENAI_BASE_URL. */
  url: string;
  stats: { requests: number; aborted: number; lastBody?: ChatRequest };
  close(): void;
}

const DEFAULTS = { tokens: 20, tools: 0, parallel: 1, delay: 0, gap: 0, status: 200, cut: -1, badargs: 0 };
const PROMPT_TOKENS = 11;

const textOf = ({ content }: ChatMessage): string =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join(" ");

function readScript(messages: ChatMessage[]) {
  const at = messages.findLastIndex((message) => message.role === "user");
  const words = at < 0 ? [] : [...textOf(messages[at]).matchAll(/\b([a-z]+)=(\d+)/g)];
  const script = { ...DEFAULTS, ...Object.fromEntries(words.map(([, key, n]) => [key, Number(n)])) };
  const results = messages.slice(at + 1).filter((message) => message.role === "tool").length;
  return { ...script, wantsTool: results < script.tools * script.parallel };
}

function sampleOf(schema: Schema = {}): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.type === "object") {
    return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, s]) => [key, sampleOf(s)]));
  }
  return { number: 1, integer: 1, boolean: true, array: [] }[schema.type ?? ""] ?? "Lisbon";
}

export async function startScriptedModel(): Promise<ScriptedModel> {
  const stats: ScriptedModel["stats"] = { requests: 0, aborted: 0 };
  let serial = 0;

  async function complete(body: ChatRequest, res: ServerResponse): Promise<unknown> {
    const script = readScript(body.messages);
    if (script.delay) await sleep(script.delay);
    if (script.status !== 200) {
      res.writeHead(script.status, { "content-type": "application/json", "retry-after": "0" });
      return res.end(JSON.stringify({ error: { message: `scripted ${script.status}`, type: "scripted_error" } }));
    }
    const tool = script.wantsTool ? body.tools?.[0]?.function : undefined;
    const calls = Array.from({ length: tool ? script.parallel : 0 }, (_, index) => ({
      index,
      id: `call_${++serial}`,
      type: "function",
      function: { name: tool?.name, arguments: script.badargs ? '{"a":' : JSON.stringify(sampleOf(tool?.parameters)) },
    }));
    const words = Array.from({ length: tool ? 0 : script.tokens }, (_, i) => `w${i} `);
    const made = calls.length + words.length;
    const usage = { prompt_tokens: PROMPT_TOKENS, completion_tokens: made, total_tokens: PROMPT_TOKENS + made };
    const finish_reason = tool ? "tool_calls" : "stop";
    const head = { id: `chatcmpl-${++serial}`, created: Math.floor(Date.now() / 1000), model: body.model };

    if (!body.stream) {
      const message = { role: "assistant", content: tool ? null : words.join(""), ...(tool && { tool_calls: calls }) };
      res.writeHead(200, { "content-type": "application/json" });
      return res.end(
        JSON.stringify({ ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage }),
      );
    }

    res.writeHead(200, { "content-type": "text/event-stream" });
    const send = (fields: object) =>
      res.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...fields })}\n\n`);
    const delta = (delta: object, finish_reason: string | null = null) =>
      send({ choices: [{ index: 0, delta, finish_reason }] });
    delta({ role: "assistant", content: "" });
    for (const call of calls) delta({ tool_calls: [call] });
    for (const [i, content] of words.entries()) {
      if (res.destroyed) return;
      if (i === script.cut) return sleep(50).then(() => res.destroy());
      delta({ content });
      if (script.gap) await sleep(script.gap);
    }
    delta({}, finish_reason);
    if (body.stream_options?.include_usage) send({ choices: [], usage });
    res.end("data: [DONE]\n\n");
  }

  const server = createServer({ noDelay: true }, async (req, res) => {
    if (!req.url?.split("?")[0].endsWith("/chat/completions")) return res.writeHead(404).end();
    stats.requests++;
    res.on("close", () => {
      if (!res.writableFinished) stats.aborted++;
    });
    try {
      stats.lastBody = (await json(req)) as ChatRequest;
      await complete(stats.lastBody, res);
    } catch (error) {
      res.destroy(error as Error);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, stats, close: () => server.close().closeAllConnections() };
}
