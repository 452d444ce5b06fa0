// A run is one or more cycles, and a Response is one cycle: `resp_<run>`, then `resp_<run>_2` and so on.
import { replyIn } from "../../protocol/chat-question.ts";
import type { RunEvent } from "../../protocol/events.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { Message } from "../../protocol/message.ts";
import { applyEvents, emptyRun, type RunView } from "../../protocol/run-view.ts";
import type { Cycle } from "../../runs/runs.ts";
import type { Services } from "../services.ts";
import { lensOf } from "../visitor.ts";
import { ResponseMachine } from "./machine.ts";
import type { Response } from "./shapes.ts";

type Logs = Pick<Services, "runs" | "store">;

/** Where each cycle starts in a log. */
const startsIn = (events: RunEvent[]): number[] =>
  events.flatMap(({ type }, index) => (index === 0 || type === "run_resumed" ? index : []));

export function responseIdOf({ run, after }: Cycle, { store }: Logs): string {
  return after === 0 ? `resp_${run.id}` : `resp_${run.id}_${startsIn(store.runs.events(run)).indexOf(after) + 1}`;
}

export interface FoundCycle extends Cycle {
  /** The event that opens it. */
  opening: RunEvent;
  /** The run as it stood at the end of this cycle. */
  view: RunView;
  isLatest: boolean;
}

export function findCycle(id: string, { store }: Logs, visitor?: string, param?: string): FoundCycle {
  const [, runId = "", number = "1"] = /^resp_([^_]+)(?:_([1-9]\d*))?$/.exec(id) ?? [];
  const run = store.runs.get(runId);
  const events = run && store.conversations.get(run.conversationId, visitor) ? store.runs.events(run) : [];
  const [after, next] = startsIn(events).slice(Number(number) - 1);
  if (run && after !== undefined) {
    const view = applyEvents(emptyRun(), events.slice(0, next));
    return { run, after, opening: events[after], view, isLatest: next === undefined };
  }
  throw new Refusal(404, "response_not_found", `There is no response "${id}". It may have been deleted.`, param);
}

/** The messages that a cycle was given: the run's input, or the replies that resumed it. */
export function messagesGiven({ opening, view }: FoundCycle): Message[] {
  if (opening.type !== "run_resumed") return view.input?.kind === "messages" ? view.input.messages : [];
  return view.items.flatMap(
    (item) => (item.kind === "request" && item.request.id in opening.answers && replyIn(item)) || [],
  );
}

/** The Response as it stands now. */
export function currentResponse(cycle: Cycle, logs: Logs, visitor?: string): Response {
  const { run, after } = cycle;
  const lens = lensOf({ visitor });
  const events = lens.events(logs.store.runs.events(run, after), run.id);
  return new ResponseMachine(responseIdOf(cycle, logs), lens.run(run)).take(events).response;
}

/** Resolves when the cycle has ended. */
export async function finishedResponse(cycle: Cycle, logs: Logs): Promise<Response> {
  const machine = new ResponseMachine(responseIdOf(cycle, logs), cycle.run);
  let unfollow = () => {};
  await new Promise<void>((resolve) => {
    unfollow = logs.runs.follow(cycle.run, cycle.after, ({ events }) => machine.take(events).hasEnded && resolve());
  });
  unfollow();
  return machine.response;
}
