// Workflows with tracing and checkpoints on: the engine alone, then through the server.
import { join } from "node:path";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { executor, type Workflow, WorkflowBuilder } from "agent-devui";
import { Devui, REPO } from "../server/testing/devui.ts";
import { adaptWorkflow } from "../server/worker/adapters/workflow.ts";
import { Outbox } from "../server/worker/outbox.ts";
import { Recorder } from "../server/worker/recorder.ts";
import { workflow as chain } from "./entities/bench_chain.ts";
import { workflow as fan } from "./entities/bench_fan.ts";
import { elapsedMs, median, medianMs, report } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

context.setGlobalContextManager(new AsyncLocalStorageContextManager());
const outbox = new Outbox(
  () => {},
  () => {},
);
const recorder = new Recorder(outbox, { showsContent: true, forwardsContent: false });

/** As a worker runs it, up to where its reports leave for the server. */
async function engineMs(workflow: Workflow, { warm, runs }: { warm: number; runs: number }): Promise<number> {
  const adapter = adaptWorkflow(workflow);
  const job = { runId: "run", conversationId: "", history: [], input: { kind: "value", value: "0" } as const };
  const run = () =>
    adapter.run(job, {
      signal: new AbortController().signal,
      emit: (event) => outbox.addEvent(job.runId, event),
      saveCheckpoint: (checkpoint) => outbox.for(job.runId).checkpoints.push(checkpoint),
    });
  const samples: number[] = [];
  for (let i = 0; i < warm + runs; i++) {
    samples.push(await elapsedMs(() => context.with(recorder.contextFor(job, ROOT_CONTEXT), run)));
    outbox.flush();
  }
  return median(samples.slice(warm));
}

function loop(steps: number, stateRows: number): Workflow {
  const rows = Array.from({ length: stateRows }, (_, id) => `${id}`.padEnd(1000, "x"));
  const step = executor({
    id: "step",
    run(_message, ctx) {
      if (ctx.superstep === 1) ctx.state.set("rows", rows);
      ctx.state.set("count", ctx.superstep + ctx.state.get("rows").length);
      if (ctx.superstep < steps) ctx.send("next");
    },
  });
  return new WorkflowBuilder({ start: step, maxIterations: steps }).addEdge(step, step).build();
}

report("Engine: chain of 100", await engineMs(chain, { warm: 30, runs: 51 }), "ms", "3");
report("Engine: fan-out to 50 and in", await engineMs(fan, { warm: 30, runs: 51 }), "ms", "2");
for (const stateRows of [0, 1000]) {
  for (const steps of [100, 10_000]) {
    const ms = await engineMs(loop(steps, stateRows), { warm: 1, runs: steps === 100 ? 21 : 3 });
    report(`Engine: a step of ${steps}, with ${stateRows / 1000} MB of unchanged state`, (1000 * ms) / steps, "µs");
  }
}

const devui = await Devui.start({ dir: join(REPO, "bench/entities") });
try {
  report("Responses API: chain of 100", await medianMs(() => respond(devui, "bench_chain", "0")), "ms");
  report("Responses API: fan-out to 50 and in", await medianMs(() => respond(devui, "bench_fan", "0")), "ms");
} finally {
  await devui.close();
}
