// A recording is made when it is asked for, from what every traced run stores anyway.
import type { PathEdit, ReplayOptions } from "../../protocol/debug.ts";
import type { HumanRequest, RunEvent, RunInput } from "../../protocol/events.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { Json } from "../../protocol/json.ts";
import { questionOf, type RecordedAnswer, type Recording } from "../../protocol/recording.ts";
import type { Run } from "../../protocol/run.ts";
import { applyEvents, emptyRun, type RunView } from "../../protocol/run-view.ts";
import type { Store } from "../../store/store.ts";
import { cannotReplay, type TracedCalls, tracedCalls } from "./calls.ts";

/** A recording, with where in the run each of its calls and answers came. */
export interface Source extends TracedCalls {
  recording: Recording;
  /** When each round of answers was given. */
  answeredAt: number[];
  /** In a fork, those that it ran with. */
  edits: PathEdit[];
}

export function inputOf({ parentRunId, origin }: Run, events: readonly RunEvent[]): RunInput {
  const [first] = events;
  if (first?.type === "run_started" && (origin || !parentRunId)) return first.input;
  throw cannotReplay("it began at a checkpoint of another run. Use that run.");
}

export function record(store: Store, run: Run): Source {
  if (run.status === "running") throw new Refusal(409, "run_in_progress", "The run is still going. Wait, or stop it.");
  const events = store.runs.events(run);
  const input = inputOf(run, events);
  const { traced, foreignPaths } = tracedCalls(store, run);
  const view = applyEvents(emptyRun(), events);
  const recording: Recording = {
    history: store.conversations.historyBefore(run.conversationId, run.id),
    input,
    calls: traced.filter(({ counts }) => counts).map(({ call }) => call),
    answers: answersOf(events),
    route: routeOf(view),
    status: view.status,
    error: view.error && { type: view.error.type, message: view.error.message },
    output: outputOf(view),
  };
  return {
    recording,
    traced,
    foreignPaths,
    edits: view.debug?.replay?.fork?.inForce ?? [],
    answeredAt: events.flatMap((event) => (event.type === "run_resumed" ? event.at : [])),
  };
}

/** The recording, if a replay with these tools is sure to reach no model. */
export function offlineRecording({ recording, foreignPaths }: Source, tools: ReplayOptions["tools"]): Recording {
  const answered = tools === "recorded" ? recording.calls.filter(({ kind }) => kind === "tool") : [];
  const live = foreignPaths.find((path) => !answered.some((tool) => `${path}/`.startsWith(`${tool.path}/`)));
  if (live === undefined) return recording;
  throw cannotReplay(
    `${live || "its code"} calls a model through another library, and would do so again. ` +
      "Choose to go on live or, if that is a tool, to use the recorded results.",
  );
}

function answersOf(events: readonly RunEvent[]): RecordedAnswer[] {
  const requests = new Map<string, HumanRequest>();
  const answers: RecordedAnswer[] = [];
  let round = 0;
  for (const event of events) {
    if (event.type === "request") requests.set(event.request.id, event.request);
    if (event.type !== "run_resumed") continue;
    round++;
    for (const [id, answer] of Object.entries(event.answers)) {
      const request = requests.get(id);
      if (request)
        answers.push({
          round,
          kind: request.kind,
          executorId: request.executorId,
          question: questionOf(request),
          answer,
        });
    }
  }
  return answers;
}

/** Within a superstep, which branch was quicker does not count. */
function routeOf({ items }: RunView): string[][] {
  const route = new Map<number, string[]>();
  for (const item of items) {
    if (item.kind !== "step") continue;
    const id = item.executorId ?? "";
    if (!route.get(item.superstep)?.push(id)) route.set(item.superstep, [id]);
  }
  return [...route.values()].map((ids) => ids.sort());
}

export function outputOf({ items }: RunView): Json[] {
  let superstep = 0;
  const shown = items.flatMap((item) => {
    if (item.kind === "step") superstep = item.superstep;
    const value = item.kind === "text" ? item.text : item.kind === "output" ? item.data : undefined;
    return value === undefined || value === "" ? [] : [{ superstep, from: item.executorId ?? "", value }];
  });
  shown.sort((a, b) => a.superstep - b.superstep || Number(a.from > b.from) - Number(a.from < b.from));
  return shown.map(({ value }) => value);
}
