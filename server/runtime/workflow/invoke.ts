import { context } from "@opentelemetry/api";
import { decode } from "../../protocol/codec.ts";
import { toFailure } from "../../protocol/failure.ts";
import { stringify } from "../../protocol/json.ts";
import { DEVUI } from "../../protocol/workflow.ts";
import { untilAborted } from "../abort.ts";
import { type ExecutorCall, runHooks } from "../agent/middleware.ts";
import { attempt, type MaybeAsync } from "../maybe-async.ts";
import { StepContext } from "./context.ts";
import { type Envelope, pack, unpack } from "./envelope.ts";
import type { Executor } from "./executor.ts";
import { typeOfValue } from "./message-type.ts";
import { pathOf, type WorkflowScope, warn } from "./scope.ts";
import { EXECUTOR_DURATION, linksTo, measureDuration } from "./spans.ts";
import { FROZEN_HINT } from "./state.ts";

/** A message that an executor has accepted, as its schema parsed it. */
export interface Delivery {
  executor: Executor;
  message: unknown;
  /** Several after a fan-in. */
  from: Envelope[];
}

/** One handler call, through the middleware. */
export function invoke(scope: WorkflowScope, delivery: Delivery): MaybeAsync<void> {
  const { middleware, signal, state } = scope;
  if (!middleware.some((entry) => entry.executor)) return callHandler(scope, delivery);
  const executorId = pathOf(scope, delivery.executor.id);
  const schema = delivery.from[0].answers ? undefined : delivery.executor.input;
  const call: ExecutorCall = { executorId, superstep: state.superstep, schema, message: delivery.message, signal };
  // A span that a hook opens belongs to this run.
  return context.with(scope.cycle.context, () =>
    runHooks(middleware, "executor", call, async () => callHandler(scope, { ...delivery, message: call.message })),
  );
}

function callHandler(scope: WorkflowScope, { executor, message, from }: Delivery): MaybeAsync<void> {
  const { signal, emit, graph } = scope;
  signal.throwIfAborted();
  const type = typeOfValue(message);
  const operation = scope.spans.start("disableExecutorProcess", `executor.process ${executor.id}`, {
    parent: scope.cycle.context,
    links: linksTo(from),
    attributes: {
      "executor.id": executor.id,
      "executor.type": executor.type,
      "message.type": type,
      "message.payload_type": type,
      [DEVUI.SUPERSTEP]: scope.state.superstep,
    },
  });
  operation.setContent("executor.input", () => stringify(message));
  const ctx = new StepContext(scope, executor, from, operation);
  const executorId = ctx.path;

  const { answers } = from[0];
  const handle = () => {
    emit({ type: "executor_invoked", executorId, data: unpack(pack(message)) });
    return answers ? executor.onAnswer?.(message, decode(answers.data), ctx) : executor.run(message, ctx);
  };
  const close = () => {
    ctx.isClosed = true;
    const { produced } = ctx;
    operation.setContent("executor.output", () => (produced.length > 0 ? stringify(produced) : undefined));
    measureDuration(operation, EXECUTOR_DURATION, { "workflow.name": graph.name, "executor.id": executor.id });
    operation.end();
    return produced;
  };

  return attempt(
    () => untilAborted(signal, () => context.with(operation.context, handle)),
    (returned) => {
      const produced = close();
      if (returned !== undefined && produced.length === 0 && !ctx.hasAsked && graph.outgoing.has(executor.id)) {
        warn(scope, `"${executor.id}" returned a value, which goes nowhere. Pass it to ctx.send().`, executor.id);
      }
      emit({ type: "executor_completed", executorId, data: produced.length > 0 ? produced : null });
    },
    (error) => {
      explainFrozen(error);
      operation.fail(error);
      close();
      emit({ type: "executor_failed", executorId, error: toFailure(error) });
      throw error;
    },
  );
}

/** V8's own message does not say who froze the object. */
function explainFrozen(error: unknown): void {
  if (!(error instanceof TypeError) || error.message.includes(FROZEN_HINT)) return;
  if (/read only property|is not extensible|^Cannot delete property/.test(error.message)) {
    error.message += `. ${FROZEN_HINT}`;
  }
}
