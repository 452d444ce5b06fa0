import { encode } from "../../protocol/codec.ts";
import { type Json, toJson } from "../../protocol/json.ts";
import type { StepContext } from "../workflow/context.ts";
import { defineExecutor, type Executor, type ExecutorContext } from "../workflow/executor.ts";
import type { AdoptedAgent } from "./adopt.ts";
import type { DriverTurn } from "./driver.ts";

type Waiting = { state: Json; count: number; answers: Record<string, Json> };

/** A graph without messages as a step: what it is sent is its input, and its last state goes on. */
export function valueStep(graph: AdoptedAgent): Executor {
  async function advance(start: Pick<DriverTurn, "input" | "resume">, ctx: ExecutorContext): Promise<void> {
    const { pause, value } = await graph.takeTurn({
      ...start,
      history: [],
      signal: ctx.signal,
      emit: (event) => (event.type === "usage" || event.type === "warning") && ctx.agentOptions.onEvent(event),
    });
    if (!pause) {
      ctx.output(value);
      return ctx.send(value);
    }
    // Several messages may each have a paused run of the graph.
    const key = pause.requests[0].id;
    ctx.ownState.set(key, { state: pause.state, count: pause.requests.length, answers: {} });
    const step = ctx as StepContext;
    for (const request of pause.requests) {
      step.ask({ request: { ...request, executorId: step.path }, data: encode({ key, id: request.id }) });
    }
  }

  return defineExecutor({
    id: graph.name,
    type: "FunctionExecutor",
    description: graph.description,
    run: (message, ctx) => advance({ input: { kind: "value", value: toJson(message) } }, ctx),
    async onAnswer(answer, { key, id }, ctx) {
      const { state, count, answers: earlier } = ctx.ownState.get(key) as Waiting;
      const answers = { ...earlier, [id]: toJson(answer) };
      if (Object.keys(answers).length < count) return ctx.ownState.set(key, { state, count, answers });
      ctx.ownState.delete(key);
      await advance({ resume: { state, answers } }, ctx);
    },
  });
}
