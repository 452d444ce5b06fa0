import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3CallOptions, LanguageModelV3Prompt, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { type Json, tryParse } from "../../protocol/json.ts";
import type { LanguageModel } from "./model.ts";

export const OFFLINE_PROVIDER = "offline";

/** What the rules see of a request. */
export interface OfflineTurn {
  /** The last user message. */
  text: string;
  /** The text of every user and assistant message, oldest first. */
  transcript: string[];
  /** The results of the tools called since the last user message. JSON results are parsed. */
  results: { name: string; value: Json; isError: boolean }[];
}

export type OfflineReply = string | { text?: string; reasoning?: string; calls?: { name: string; arguments: Json }[] };

/** A model that answers by rules, for samples and tests. It counts each word as a token. */
export function offlineModel(rules: (turn: OfflineTurn) => OfflineReply, { wordDelayMs = 15 } = {}): LanguageModel {
  async function* chunks({
    prompt,
    abortSignal: signal,
  }: LanguageModelV3CallOptions): AsyncGenerator<LanguageModelV3StreamPart> {
    const reply = rules(turnOf(prompt));
    const { text = "", reasoning = "", calls = [] } = typeof reply === "string" ? { text: reply } : reply;
    const pause = (words: number) => wordDelayMs > 0 && sleep(words * wordDelayMs, undefined, { signal });
    await pause(8);
    for (const [type, content] of [
      ["reasoning-delta", reasoning],
      ["text-delta", text],
    ] as const) {
      for (const delta of wordsOf(content)) {
        yield { type, id: "0", delta };
        await pause(1);
      }
    }
    for (const call of calls) {
      const toolCallId = `call_${randomUUID().slice(0, 8)}`;
      yield { type: "tool-call", toolCallId, toolName: call.name, input: JSON.stringify(call.arguments) };
    }
    const read = wordsOf(JSON.stringify(prompt)).length;
    const written = wordsOf(`${reasoning} ${text}`).length + calls.length;
    yield {
      type: "finish",
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: read, noCache: read, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: written, text: written, reasoning: undefined },
      },
    };
  }

  return {
    specificationVersion: "v3",
    provider: OFFLINE_PROVIDER,
    modelId: "offline-rules",
    doStream: async (options: LanguageModelV3CallOptions) => ({
      stream: chunks(options),
    }),
  };
}

const wordsOf = (text: string): string[] => text.match(/\s*\S+\s*/g) ?? [];

function turnOf(prompt: LanguageModelV3Prompt): OfflineTurn {
  const texts = prompt.map(({ content }) =>
    typeof content === "string" ? "" : content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
  );
  const lastUser = prompt.findLastIndex(({ role }) => role === "user");
  const parts = prompt.slice(lastUser + 1).flatMap((message) => (message.role === "tool" ? message.content : []));
  const results = parts.flatMap((part) => {
    if (part.type !== "tool-result" || !("value" in part.output)) return [];
    const raw = String(part.output.value);
    return [{ name: part.toolName, value: tryParse(raw) ?? raw, isError: part.output.type === "error-text" }];
  });
  return { text: texts[lastUser] ?? "", transcript: texts.filter(Boolean), results };
}
