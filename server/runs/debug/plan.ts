// What is left of a replay's script. It is worked out from the replay's own log, so it survives pauses and restarts.
import type { DebugEvent, PlannedCall, ReplayPlan, ReplaySettings } from "../../protocol/debug.ts";
import type { HumanRequest, RunEvent } from "../../protocol/events.ts";
import { isSameJson, type Json } from "../../protocol/json.ts";
import { questionOf, toolStep } from "../../protocol/recording.ts";
import { shortenCalls } from "../../protocol/short-requests.ts";
import { Mask } from "../../trace/changes.ts";
import type { Script } from "./fork.ts";

type Reuse = Extract<DebugEvent, { type: "answers_reused" }>;

const reusesIn = (events: readonly RunEvent[]): Reuse[] => events.filter((event) => event.type === "answers_reused");

function callsLeft({ calls }: Script, events: readonly RunEvent[]): PlannedCall[] {
  const used = new Set(events.flatMap((event) => (event.type === "call_matched" ? event.index : [])));
  return calls.map((call, index) => ({ ...call, index })).filter(({ index }) => !used.has(index));
}

/** Some providers give every call the same id, so a later call may ask the same, and get a new approval. */
function unspentApprovals(events: readonly RunEvent[]): Json[] {
  const approved = reusesIn(events).flatMap((reuse) => reuse.approved);
  for (const event of events) {
    const index = event.type === "approval_spent" ? approved.findIndex((one) => isSameJson(one, event.question)) : -1;
    if (index >= 0) approved.splice(index, 1);
  }
  return approved;
}

export function planOf(script: Script, settings: ReplaySettings, events: readonly RunEvent[]): ReplayPlan {
  return {
    ...settings,
    calls: shortenCalls(callsLeft(script, events)),
    approved: unspentApprovals(events),
    isLive: events.some((event) => event.type === "call_differs" && event.difference.action === "live"),
  };
}

/** The recorded answers that fit these requests. A question that has changed is left to a person. */
export function reusableAnswers(
  script: Script,
  settings: ReplaySettings,
  events: readonly RunEvent[],
  pending: readonly HumanRequest[],
): { answers: Record<string, Json>; reuse: Reuse } | undefined {
  const mask = new Mask(settings.mask);
  const used = new Set(reusesIn(events).flatMap(({ indices }) => indices));
  const calls = callsLeft(script, events);

  const matches = pending.flatMap((request) => {
    const question = mask.show(questionOf(request));
    const left = [...script.answers.entries()].filter(
      ([index, { kind, executorId }]) => !used.has(index) && kind === request.kind && executorId === request.executorId,
    );
    const keepsAny = request.kind === "input" && settings.onDifference === "keep" && !settings.fork;
    const found =
      left.find(([, recorded]) => mask.show(recorded.question) === question) ?? (keepsAny ? left[0] : undefined);
    if (!found) return [];
    const [index, { round, answer }] = found;
    const isApproval = request.kind === "approval" && answer === true;
    // An old approval may only lead to the old result.
    if (isApproval && !calls.some(({ path }) => path.endsWith(`/${toolStep(request.call.name, request.call.id)}`)))
      return [];
    used.add(index);
    return [{ request, index, round, answer, isApproval }];
  });

  // Answers that came apart are given apart, so the run takes the same steps.
  const first = Math.min(...matches.map(({ round }) => round));
  const due = matches.filter(({ round }) => round === first);
  if (due.length === 0) return undefined;
  const approved = due.filter(({ isApproval }) => isApproval).map(({ request }) => questionOf(request));
  return {
    answers: Object.fromEntries(due.map(({ request, answer }) => [request.id, answer])),
    reuse: { type: "answers_reused", indices: due.map(({ index }) => index), approved },
  };
}
