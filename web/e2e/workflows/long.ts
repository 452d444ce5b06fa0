// A chain of 2,500 executors, each of which waits as many milliseconds as the input says.
import { setTimeout as sleep } from "node:timers/promises";
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const steps = Array.from({ length: 2500 }, (_, index) =>
  executor({
    id: `step_${index + 1}`,
    input: z.number(),
    async run(ms, ctx) {
      if (ms > 0) await sleep(ms);
      ctx.send(ms);
    },
  }),
);

export const workflow = new WorkflowBuilder({ name: "Long", start: steps[0], maxIterations: 2500 })
  .addChain(steps)
  .build();
