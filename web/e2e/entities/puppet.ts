// An agent whose model follows a script in the message (see `play` in fixtures.ts), and echoes any other text.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, tool } from "agent-devui";
import { z } from "zod";

async function* play({ prompt, abortSignal: signal }) {
  const asked = prompt.findLastIndex(({ role }) => role === "user");
  const { content } = prompt[asked];
  const text = content.map((part) => part.text ?? `(${part.mediaType})`).join(" ");
  const round = prompt.slice(asked).filter(({ role }) => role === "tool").length;
  const script = text.startsWith("script:") && JSON.parse(Buffer.from(text.slice(7), "base64").toString());
  const steps = script ? script[round] : [{ say: `You said: ${text}` }, { tokens: [12, 3] }];

  for (const { say, times = 1, think, call, args, waitFor, sleepMs, fail } of steps) {
    if (think) yield { type: "reasoning-delta", id: "r", delta: think };
    for (let i = 0; say && i < times; i++) yield { type: "text-delta", id: "t", delta: say };
    if (call) yield { type: "tool-call", toolCallId: `call_${round}`, toolName: call, input: JSON.stringify(args) };
    while (waitFor && !existsSync(new URL(waitFor, import.meta.url))) await sleep(20, undefined, { signal });
    if (sleepMs) await sleep(sleepMs);
    if (fail) yield { type: "error", error: new Error(fail) };
  }
  const [input, output] = steps.find((step) => step.tokens)?.tokens ?? [];
  const usage = { inputTokens: { total: input }, outputTokens: { total: output } };
  yield { type: "finish", finishReason: { unified: "stop" }, usage };
}

const model = {
  specificationVersion: "v3",
  provider: "test",
  modelId: "puppet",
  doStream: async (options) => ({ stream: ReadableStream.from(play(options)) }),
};

const echo = tool({
  name: "echo",
  description: "Gives its text back",
  input: z.object({ text: z.string(), times: z.number().default(1) }),
  execute: ({ text, times }) => text.repeat(times),
});

const explode = tool({
  name: "explode",
  description: "Always fails",
  input: z.object({}),
  execute: () => Promise.reject(new Error("The fuse was short")),
});

const refund = tool({
  name: "refund",
  description: "Refunds an order",
  input: z.object({ orderId: z.number() }),
  needsApproval: true,
  execute: ({ orderId }) => ({ refunded: orderId }),
});

export const agent = new Agent({
  name: "Puppet",
  instructions: "Do as you are told.",
  starters: ["Say hello"],
  model,
  tools: [echo, explode, refund],
});
