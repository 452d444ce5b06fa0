import { randomBytes } from "node:crypto";
import { databaseFile } from "../cli/data-dir.ts";
import { Store } from "../store/store.ts";
import { type Attributes, type Span, STATUS_ERROR, toNanos } from "../trace/span.ts";
import type { Devui } from "./devui.ts";

const origin = { resource: { "service.name": "batch-review" }, scope: { name: "test" } };

/** A received trace in which agents, eight at a time, each call a model, a tool and the model. One tool in 499 fails. */
export function largeTrace(spanCount: number): Span[] {
  const traceId = randomBytes(16).toString("hex");
  const startMs = Date.now() - 3_600_000;
  const spans: Span[] = [];
  const add = (name: string, parent: Span | undefined, fromMs: number, toMs: number, attributes: Attributes) => {
    const spanId = (spans.length + 1).toString(16).padStart(16, "0");
    const times = { startNs: toNanos(startMs + fromMs), endNs: toNanos(startMs + toMs) };
    const ids = { traceId, spanId, parentSpanId: parent?.spanId };
    return spans[spans.push({ ...ids, ...times, name, kind: 1, attributes, events: [], links: [], origin }) - 1];
  };
  const chat = (index: number) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "gpt-4o",
    "gen_ai.usage.input_tokens": 800 + (index % 700),
    "gen_ai.usage.output_tokens": 40 + (index % 90),
    "gen_ai.response.time_to_first_chunk": 0.02,
  });

  const root = add("review batch", undefined, 0, Math.ceil(spanCount / 4) * 25 + 200, {});
  for (let index = 0; spans.length < spanCount; index++) {
    const atMs = index * 25;
    const toolMs = 20 + ((index * 37) % 60);
    const agent = add(`invoke_agent reviewer-${index}`, root, atMs, atMs + toolMs + 122, {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": `reviewer-${index}`,
    });
    add("chat gpt-4o", agent, atMs + 1, atMs + 50, chat(index));
    const tool = add("execute_tool read_file", agent, atMs + 50, atMs + 50 + toolMs, {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "read_file",
      "gen_ai.tool.call.id": `call_${index}`,
      "gen_ai.tool.call.arguments": JSON.stringify({ path: `src/file-${index}.ts` }),
    });
    if (index % 499 === 400) tool.status = { code: STATUS_ERROR, message: "No such file" };
    add("chat gpt-4o", agent, atMs + 51 + toolMs, atMs + 121 + toolMs, chat(index + 1));
  }
  return spans.slice(0, spanCount);
}

/** Puts spans in a server's store while it is stopped. */
export async function storeSpans(devui: Devui, spans: Span[]): Promise<void> {
  await devui.stop();
  const store = new Store(databaseFile(devui.project.dataDir));
  store.traces.add({ spans, logs: [] });
  store.close();
  await devui.restart();
}
