import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import {
  type CallEdit,
  type Change,
  DEBUG_TAGS,
  type DebugEvent,
  type Difference,
  type PlannedCall,
  type ReplayPlan,
} from "../../protocol/debug.ts";
import { toJson } from "../../protocol/json.ts";
import { extendPath, namedStep, questionOf, type RecordedRequest, toolStep } from "../../protocol/recording.ts";
import { lengthenCalls } from "../../protocol/short-requests.ts";
import { PATH_SEPARATOR } from "../../protocol/workflow.ts";
import { REPLAY, type Replay } from "../../runtime/agent/ambient.ts";
import type { ChatCall, ExecutorCall, ToolInvocation } from "../../runtime/agent/middleware.ts";
import { Mask, requestChanges, valueChanges } from "../../trace/changes.ts";
import { editInput, editOn } from "./edits.ts";
import { guardFetch } from "./model-guard.ts";
import { editRequest, requestOf } from "./request.ts";
import { type Call, restoring, standIn, tag } from "./stand-in.ts";

type Next = () => Promise<void>;
type Match = { recorded: PlannedCall; changes: Change[] };

const paths = new AsyncLocalStorage<string>();
const pathTo = (step: string): string => extendPath(paths.getStore() ?? "", namedStep(step));
const isInjected = ({ attributes }: Call) => attributes?.[DEBUG_TAGS.INJECTED];
/** What was edited at a breakpoint of this run stands in place of what was edited in the recorded one. */
const editToRepeat = (call: Call, recorded?: PlannedCall) =>
  recorded?.edit && !editOn(call) ? recorded.edit : undefined;
const lastStep = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Answers a job's calls from a recording. A call that it cannot answer reaches a model only if the plan says so. */
export class Replayer implements Replay {
  readonly name = REPLAY;
  readonly isOffline: boolean;
  /** The calls that are left, by kind and path. */
  readonly #left = new Map<string, PlannedCall[]>();
  readonly #reported = new Set<string>();
  readonly #approvedCalls = new WeakSet<ToolInvocation>();
  readonly #mask: Mask;
  #isLive: boolean;

  constructor(
    private readonly plan: ReplayPlan,
    private readonly emit: (event: DebugEvent) => void,
    private readonly endRun: () => void,
  ) {
    this.#mask = new Mask(plan.mask);
    this.#isLive = plan.isLive;
    this.isOffline = plan.onDifference !== "live" && !plan.fork;
    guardFetch();
    for (const call of lengthenCalls<PlannedCall>(plan.calls)) {
      const key = `${call.kind} ${call.path}`;
      if (!this.#left.get(key)?.push(call)) this.#left.set(key, [call]);
    }
  }

  executor({ executorId }: ExecutorCall, next: Next): Promise<void> {
    return paths.run(pathTo(executorId.split(PATH_SEPARATOR).at(-1) as string), next);
  }

  chat(call: ChatCall, next: Next): Promise<void> {
    return isInjected(call) ? next() : restoring(call, () => this.#chat(call, next));
  }

  tool(call: ToolInvocation, next: Next): Promise<void> {
    return isInjected(call) ? next() : restoring(call, () => this.#tool(call, next));
  }

  stopAt(url: string): never {
    const place = { kind: "model", path: paths.getStore() ?? "", url } as const;
    const difference: Difference = { ...place, id: randomUUID(), action: "stop", isUnrecorded: true, changes: [] };
    this.emit({ type: "call_differs", difference });
    this.endRun();
    throw new DOMException("The replay stopped before a model call.", "AbortError");
  }

  async #chat(call: ChatCall, next: Next): Promise<void> {
    const path = pathTo(call.agentName);
    const edits = this.plan.fork?.inForce.flatMap((entry) => (entry.path === path ? entry.edit : [])) ?? [];
    const plain = this.#matchRequest(path, call);
    const match = (plain?.changes.length && this.#matchEdited(path, call, edits)) || plain;
    const again = editToRepeat(call, match?.recorded);
    if (again) await editInput(call, again);
    if (this.#settle(call, "model", path, match)) for (const edit of edits) editRequest(call, edit);
    return next();
  }

  /** In a fork of a fork, a recorded request has the edits that were in force when it was made. The call gets them too. */
  #matchEdited(path: string, call: ChatCall, edits: CallEdit[]): Match | undefined {
    const edited = { ...call };
    for (const edit of edits) {
      editRequest(edited, edit);
      const match = this.#matchRequest(path, edited);
      if (match?.changes.length !== 0) continue;
      Object.assign(call, edited);
      return match;
    }
    return undefined;
  }

  async #tool(call: ToolInvocation, next: Next): Promise<void> {
    const { tools, approved, fork } = this.plan;
    const path = extendPath(pathTo(call.agentName), toolStep(call.tool.name, call.call.id));
    const question = this.#mask.show(questionOf({ kind: "approval", id: call.call.id, call: call.call }));
    const reused = approved.find((other) => this.#mask.show(other) === question);
    const mustNotRun = reused !== undefined;
    // Middleware may try a call again, which spends no second approval.
    if (mustNotRun && !this.#approvedCalls.has(call)) this.emit({ type: "approval_spent", question: reused });
    if (mustNotRun) this.#approvedCalls.add(call);
    const candidates = this.#candidates("tool", path);
    const again = editToRepeat(call, candidates[0]);
    if (again) await editInput(call, again);
    const args = toJson(call.args);
    const match = best(candidates, (recorded) =>
      recorded.kind === "tool" && !recorded.isEdited
        ? valueChanges("arguments", recorded.arguments, args, this.#mask)
        : [],
    );

    // An agent that serves as a tool has recorded replies of its own. No tool would give what was written by hand.
    const runsAnyway = (tools === "real" || (call.tool.runsAgent && !fork)) && !match?.recorded.isEdited;
    if (mustNotRun || !runsAnyway) this.#settle(call, "tool", path, match, mustNotRun);
    else if (match) this.#consume(match.recorded, { isReplayed: false });
    return paths.run(path, next);
  }

  /** Decides what becomes of a call. True when it goes on live. */
  #settle(call: Call, kind: PlannedCall["kind"], path: string, match?: Match, mustNotRun = false): boolean {
    const { onDifference, fork } = this.plan;
    const mayGoLive = !this.isOffline && !mustNotRun;
    const isSame = match?.changes.length === 0;
    const canKeep = match && (isSame || onDifference === "keep" || (onDifference === "live" && mustNotRun));
    const action = canKeep ? "keep" : mayGoLive ? "live" : "stop";

    // Once a run is live, or where a fork's recording ends, a difference is no news.
    const isExpected = action === "live" && (this.#isLive || fork !== undefined);
    if (!isSame && !isExpected)
      this.#report(call, { kind, path, action, isUnrecorded: !match, changes: match?.changes ?? [] });
    this.#isLive ||= action === "live";

    if (canKeep) {
      this.#consume(match.recorded, { isReplayed: true });
      tag(call, match.recorded.isEdited ? DEBUG_TAGS.INJECTED : DEBUG_TAGS.REPLAYED);
      standIn(call, () => match.recorded);
    } else if (action === "stop") {
      tag(call, DEBUG_TAGS.REPLAYED);
      standIn(call, () => {
        // Ending the whole run, rather than throwing, leaves user code no error to recover from.
        this.endRun();
        throw call.signal.reason;
      });
    }
    return action === "live";
  }

  /** A changed prompt is in every later request too, so each change is reported once. */
  #report(call: Call, difference: Omit<Difference, "id">): void {
    const isNews = (change: Change) => this.#reported.size < this.#reported.add(JSON.stringify(change)).size;
    const changes = difference.action === "keep" ? difference.changes.filter(isNews) : difference.changes;
    if (changes.length === 0 && !difference.isUnrecorded) return;
    const id = randomUUID();
    tag(call, DEBUG_TAGS.DIFFERS, id);
    this.emit({ type: "call_differs", difference: { ...difference, id, changes } });
  }

  #matchRequest(path: string, call: ChatCall): Match | undefined {
    const request = requestOf(call);
    const requestFor = (recorded: PlannedCall): RecordedRequest => {
      const edit = editToRepeat(call, recorded);
      if (!edit) return request;
      const edited = { ...call };
      editRequest(edited, edit);
      return requestOf(edited);
    };
    const candidates = this.#candidates("model", path);
    const sameRound = candidates.filter(
      (recorded) => recorded.kind === "model" && recorded.request.messages.length === request.messages.length,
    );
    // In a fork, a request with no counterpart is where the run goes live.
    const likely = sameRound.length > 0 || this.plan.fork ? sameRound : candidates.slice(0, 1);
    const match = best(likely, (recorded) =>
      recorded.kind === "model" ? requestChanges(recorded.request, requestFor(recorded), this.#mask) : [],
    );
    return match?.recorded.path === path || match?.changes.length === 0 ? match : undefined;
  }

  /** On a path that the recording does not know, as after an executor was renamed, the same agent's or tool's calls. */
  #candidates(kind: PlannedCall["kind"], path: string): PlannedCall[] {
    const isNamesake = (call: PlannedCall) => call.kind === kind && lastStep(call.path) === lastStep(path);
    return (
      this.#left.get(`${kind} ${path}`) ?? (this.plan.fork ? [] : [...this.#left.values()].flat().filter(isNamesake))
    );
  }

  #consume(recorded: PlannedCall, { isReplayed }: { isReplayed: boolean }): void {
    const lane = this.#left.get(`${recorded.kind} ${recorded.path}`) as PlannedCall[];
    lane.splice(lane.indexOf(recorded), 1);
    this.emit({ type: "call_matched", index: recorded.index, isReplayed });
  }
}

/** The earliest of the calls that differ least. */
function best(candidates: PlannedCall[], changesTo: (recorded: PlannedCall) => Change[]): Match | undefined {
  let match: Match | undefined;
  for (const recorded of candidates) {
    const changes = changesTo(recorded);
    if (!match || changes.length < match.changes.length) match = { recorded, changes };
    if (changes.length === 0) break;
  }
  return match;
}
