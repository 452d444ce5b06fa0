// Entity files that run long enough to be watched in a browser.

/** A workflow from `start` to `end` that takes a number. `steps(count, ms)` makes the executors between them. */
export const workflowFile = (edges: string): string => `
  import { setTimeout as sleep } from "node:timers/promises";
  import { executor, WorkflowBuilder } from "agent-devui";
  import { z } from "zod";
  const step = (id, ms) => executor({ id, input: z.number(), run: (n, ctx) => sleep(ms).then(() => ctx.send(n - 1)) });
  const steps = (length, ms) => Array.from({ length }, (_, i) => step("step_" + i, ms(i)));
  const start = step("start", 1);
  const end = executor({ id: "end", run: (_, ctx) => ctx.output("done") });
  export const workflow = new WorkflowBuilder({ start, maxIterations: 20_000 })${edges}.build();`;

/** Each of these runs for about five seconds. */
export const chainOf = (size: number): string =>
  workflowFile(`.addChain([start, ...steps(${size - 2}, () => ${5000 / size}), end])`);

export const fanOf = (size: number): string =>
  workflowFile(
    `.addFanOut(start, (globalThis.fan = steps(${size - 2}, (i) => ${5000 / size} * i))).addFanIn(fan, end)`,
  );
