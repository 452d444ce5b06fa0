import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import type { Devui } from "../../server/testing/devui.ts";

/** One streamed run through the Responses API, which must complete. Returns the final Response's conversation id. */
export async function respond(devui: Devui, model: string, input: string, conversation?: string): Promise<string> {
  const headers = { "content-type": "application/json", authorization: `Bearer ${devui.token}` };
  const sent = request(`${devui.url}/v1/responses`, { method: "POST", headers });
  const [response] = await once(sent.end(JSON.stringify({ model, input, conversation, stream: true })), "response");
  const reply = await text(response);
  if (!reply.includes('"response.completed"')) throw new Error(`${model} did not complete: ${reply.slice(-500)}`);
  return /conv_\w+/.exec(reply)?.[0] ?? "";
}
