// A self-loop, a sub-workflow, an agent that speaks until the file `go` exists, and a way back.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const countdown = executor({ id: "countdown", run: (n, ctx) => ctx.send(n - 1) });
const lint = executor({ id: "lint", input: z.number(), run: (n, ctx) => ctx.send(n) });
const grade = executor({ id: "grade", input: z.number(), run: (n, ctx) => ctx.output(`Announce ${n}`) });
const review = new WorkflowBuilder({ name: "review", start: lint }).addEdge(lint, grade).build();

async function* speak() {
  yield { type: "text-delta", id: "t", delta: "Ladies and gentlemen, we have lift-off" };
  while (!existsSync(new URL("go", import.meta.url))) await sleep(20);
  yield { type: "finish", finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} } };
}
const doStream = async () => ({ stream: ReadableStream.from(speak()) });
const announcer = new Agent({
  name: "announcer",
  model: { specificationVersion: "v3", provider: "test", modelId: "gated", doStream },
});

export const workflow = new WorkflowBuilder({ name: "Nested", start: countdown, maxIterations: 20_000 })
  .addEdge(countdown, countdown, { when: (n) => n > 0 })
  .addEdge(countdown, review, { when: (n) => n <= 0 })
  .addEdge(review, announcer)
  .addEdge(announcer, countdown, { when: () => false })
  .build();
