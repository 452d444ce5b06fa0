import type { DebugCommand, DebugEvent, JobDebug } from "../../protocol/debug.ts";
import type { Middleware } from "../../runtime/agent/middleware.ts";
import { Replayer } from "./replayer.ts";
import { Stopper } from "./stopper.ts";

/** The debugger's hold on one job: middleware for every agent and executor that the job runs. */
export interface DebugSession {
  middleware: Middleware[];
  obey(command: DebugCommand): void;
}

export function debugSession(
  { breakpoints, replay }: JobDebug,
  emit: (event: DebugEvent) => void,
  endRun: () => void,
): DebugSession {
  const stopper = breakpoints && new Stopper(breakpoints, emit);
  // The replayer is innermost, so that it sees each request as the model would.
  const middleware = [stopper, replay && new Replayer(replay, emit, endRun)].filter((entry) => entry !== undefined);
  return { middleware, obey: (command) => stopper?.obey(command) };
}
