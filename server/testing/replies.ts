import { ReadableStream } from "node:stream/web";

type Chunk = Record<string, unknown>;

export const say = (text: string): Chunk[] => [
  { type: "text-start", id: "0" },
  ...text.split(/(?<= )/).map((delta) => ({ type: "text-delta", id: "0", delta })),
  { type: "text-end", id: "0" },
];

let serial = 0;

export const call = (toolName: string, input: unknown = {}, toolCallId = `call_${++serial}`): Chunk => ({
  type: "tool-call",
  toolCallId,
  toolName,
  input: typeof input === "string" ? input : JSON.stringify(input),
});

/** A model that streams these replies in turn, and the last one from then on. Each uses 10 + 5 tokens. */
export function replies(...script: Chunk[][]) {
  // biome-ignore lint/suspicious/noExplicitAny: tests read any shape
  const requests: any[] = [];
  return {
    specificationVersion: "v3" as const,
    provider: "test.chat",
    modelId: "replies",
    requests,
    async doStream(options: unknown) {
      const chunks = script[Math.min(requests.push(options), script.length) - 1];
      const unified = chunks.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop";
      const usage = { inputTokens: { total: 10 }, outputTokens: { total: 5 } };
      return { stream: ReadableStream.from([...chunks, { type: "finish", finishReason: { unified }, usage }]) };
    },
  };
}
