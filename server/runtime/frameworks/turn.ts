import { trace } from "@opentelemetry/api";
import { appendEvent, type RunEvent } from "../../protocol/events.ts";
import { addUsage, type Usage } from "../../protocol/usage.ts";
import { abortable, withOwnSignal } from "../abort.ts";
import { replayIn } from "../agent/ambient.ts";
import { AGENT_PROVIDER, MessageRecorder, usageAttributes } from "../agent/gen-ai.ts";
import { Telemetry } from "../telemetry/telemetry.ts";
import { type Driver, type DriverTurn, type Ending, repliesIn } from "./driver.ts";
import { TurnTracing } from "./tracing.ts";

/** Runs one turn of any driver, traced as far as its framework allows. */
export async function takeTurn(
  driver: Driver,
  given: Omit<DriverTurn, "signal"> & { signal?: AbortSignal },
): Promise<Ending> {
  const telemetry = new Telemetry();
  const { framework } = driver.info;
  // Its calls pass no middleware of ours, so they would reach the real model and tools.
  if (framework && replayIn(telemetry.context)?.isOffline) {
    throw new TypeError(
      `"${given.name}" is made with ${framework}, whose calls cannot be replayed. Choose to go on live, or run it again.`,
    );
  }
  const isTraced = telemetry.panel !== undefined || trace.getActiveSpan()?.isRecording();
  // Frameworks add a listener for each step, and may leave work running when they fail.
  return withOwnSignal(given.signal, (signal) => {
    const run = (extra: Partial<DriverTurn> = {}) =>
      abortable(signal, () => driver.run({ ...given, signal, ...extra }));
    if (!isTraced) return run();
    // An entity says so when it loads. A step has no page of its own.
    if (driver.warning && given.stepId) given.emit({ type: "warning", message: driver.warning });
    if (!driver.hasSpans) return inAgentSpan(telemetry, given, run);
    const tracing = new TurnTracing(telemetry);
    return tracing.run(() => run({ tracing }));
  });
}

function inAgentSpan(
  telemetry: Telemetry,
  { name, input, conversationId, emit }: Omit<DriverTurn, "signal">,
  run: (extra: Partial<DriverTurn>) => Promise<Ending>,
): Promise<Ending> {
  const operation = telemetry.start(`invoke_agent ${name}`, {
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": name,
      "gen_ai.conversation.id": conversationId,
    },
  });
  const recorder = new MessageRecorder(operation, "agent", AGENT_PROVIDER, {});
  recorder.input(undefined, input?.kind === "messages" ? input.messages : []);
  const events: RunEvent[] = [];
  const record: DriverTurn["emit"] = (event) => {
    appendEvent(events, event);
    emit(event);
  };
  return operation.run(
    () => run({ emit: record }),
    () => {
      recorder.output(repliesIn(events), undefined);
      const usage = events.reduce<Usage>(
        (sum, event) => (event.type === "usage" ? addUsage(sum, event.usage) : sum),
        {},
      );
      operation.span.setAttributes(usageAttributes(usage));
    },
  );
}
