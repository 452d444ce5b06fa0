/** An entity file: a fan-out whose join fills only when `both` is true, and then asks a person. */
export const RELAY_WORKFLOW = `
import { setTimeout as sleep } from "node:timers/promises";
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const split = executor({
  id: "split",
  input: z.object({ both: z.boolean() }),
  run: ({ both }, ctx) => ctx.send(both),
});

const branch = (id, ms, sends) =>
  executor({
    id,
    input: z.boolean(),
    async run(both, ctx) {
      await sleep(ms);
      if (sends(both)) ctx.send(id);
    },
  });
const quick = branch("quick", 40, () => true);
const slow = branch("slow", 150, (both) => both);

const join = executor({
  id: "join",
  input: z.array(z.string()),
  run: (names, ctx) => ctx.request("Publish " + names.join(" and ") + "?", z.boolean()),
  onAnswer: (answer, _request, ctx) => ctx.output(answer),
});

export const workflow = new WorkflowBuilder({ name: "Relay", start: split })
  .addFanOut(split, [quick, slow])
  .addFanIn([quick, slow], join)
  .build();
`;
