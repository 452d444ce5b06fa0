import { once } from "node:events";
import { LRUCache } from "lru-cache";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Breakpoint, CallEdit, JobDebug, Release, ReplayOptions, ReplaySettings } from "../../protocol/debug.ts";
import type { RunEvent, RunInput } from "../../protocol/events.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { Message } from "../../protocol/message.ts";
import type { Recording } from "../../protocol/recording.ts";
import type { Run } from "../../protocol/run.ts";
import { applyEvents, emptyRun, pendingRequests } from "../../protocol/run-view.ts";
import type { Store } from "../../store/store.ts";
import type { Feed } from "../feed.ts";
import { newConversationId } from "../ids.ts";
import type { Runs } from "../runs.ts";
import type { Basis } from "../start.ts";
import { cannotReplay } from "./calls.ts";
import { editsInForce, forkScript, onTopOfBreakpoint, type Script } from "./fork.ts";
import { planOf, reusableAnswers } from "./plan.ts";
import { inputOf, offlineRecording, record } from "./record.ts";

/** A run that is made from another. It gets a conversation of its own, so the original stays as it is. */
interface Branch extends Pick<Run, "entityId" | "origin" | "interactive"> {
  parent?: Run;
  history: Message[];
  input: RunInput;
  replay?: { script: Script; settings: ReplaySettings };
}

const NO_SCRIPT: Script = { calls: [], answers: [] };

/** Replays, forks and breakpoints. Each is an ordinary run whose jobs carry something extra for the worker. */
export class Debugger {
  readonly #breakpoints = new Map<string, Breakpoint[]>();
  /** By conversation. A script that is not here is made again from the parent run. */
  readonly #scripts = new LRUCache<string, Script>({ max: 20 });
  readonly #answering = new Map<string, Promise<unknown>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly runs: Runs,
    private readonly store: Store,
    private readonly feed: Feed,
  ) {
    runs.debugFor = (run) => this.#debugFor(run);
    feed.on("run", (run) => {
      if (!isReplay(run) || run.status === "running") return;
      if (run.status === "paused") this.#reuseAnswers(run);
      else this.#scripts.delete(run.conversationId);
    });
  }

  /** Runs again on today's code, with the recorded replies. */
  async replay(parent: Run, settings: ReplayOptions, { interactive }: Pick<Run, "interactive"> = {}): Promise<Run> {
    await this.#expectOurs(parent.entityId);
    const source = record(this.store, parent);
    const recording = settings.onDifference === "live" ? source.recording : offlineRecording(source, settings.tools);
    return this.#start({
      ...recording,
      ...lineage(parent, "replay"),
      interactive,
      replay: { script: recording, settings },
    });
  }

  /** As `replay`, for a recording from a file. */
  play(entityId: string, recording: Recording, settings: ReplaySettings): Promise<Run> {
    return this.#start({ ...recording, entityId, origin: "replay", replay: { script: recording, settings } });
  }

  /** Replays up to a call, and goes on live from there. */
  fork(parent: Run, spanId: string, change: CallEdit): Promise<Run> {
    const source = record(this.store, parent);
    const edit = onTopOfBreakpoint(source, spanId, change);
    const fork = { spanId, edit, inForce: editsInForce(source, spanId, edit) };
    const settings = { tools: "recorded", onDifference: "keep", fork } as const;
    const replay = { script: forkScript(source, spanId, edit), settings };
    return this.#start({ ...source.recording, ...lineage(parent, "fork"), interactive: true, replay });
  }

  /** Runs live from the same point of the conversation. It needs no trace. */
  rerun(parent: Run, input = inputOf(parent, this.store.runs.events(parent))): Promise<Run> {
    const history = this.store.conversations.historyBefore(parent.conversationId, parent.id);
    return this.#start({ ...lineage(parent, "rerun"), interactive: true, history, input });
  }

  /** Resolves when the run has ended, or waits for an answer that its recording does not hold. */
  async settled(runId: string): Promise<Run> {
    for (;;) {
      while (this.#answering.has(runId)) await this.#answering.get(runId);
      const run = this.runs.get(runId);
      if (run.status !== "running") return run;
      await once(this.feed, `run:${runId}`);
    }
  }

  breakpoints(entityId: string): Breakpoint[] {
    return this.#breakpoints.get(entityId) ?? [];
  }

  setBreakpoints(entityId: string, breakpoints: Breakpoint[]): void {
    this.#breakpoints.set(entityId, breakpoints);
    for (const run of this.store.runs.unfinished()) {
      if (run.entityId === entityId) this.runs.active(run.id)?.worker.debug(run.id, { breakpoints });
    }
    this.feed.announce("breakpoints");
  }

  release(runId: string, stopId: string, release: Release): void {
    const active = this.runs.active(runId);
    if (!active?.writer.view.debug?.stops.some(({ id }) => id === stopId))
      throw new Refusal(409, "not_stopped", "The run is not stopped there any more.");
    active.worker.debug(runId, { stopId, release });
  }

  async #expectOurs(entityId: string): Promise<void> {
    const { framework } = (await this.catalog.acquire(entityId)).info;
    if (framework) throw cannotReplay(`"${entityId}" is built with ${framework}, whose calls DevUI cannot answer.`);
  }

  async #start({ entityId, parent, origin, interactive, history, input, replay }: Branch): Promise<Run> {
    if (replay) await this.#expectOurs(entityId);
    const id = newConversationId();
    if (replay) this.#scripts.set(id, replay.script);
    const basis: Basis = { parent, origin, opening: replay && { type: "replay_started", settings: replay.settings } };
    return (await this.runs.start({ entityId, input, basis }, { id, history }, { interactive })).run;
  }

  #debugFor(run: Run): JobDebug | undefined {
    // An empty list too, so that one which is set later reaches the run.
    const breakpoints = run.interactive ? this.breakpoints(run.entityId) : undefined;
    if (!isReplay(run)) return breakpoints && { breakpoints };
    const { script, settings, events } = this.#replayOf(run);
    return { breakpoints, replay: planOf(script, settings, events) };
  }

  #replayOf(run: Run): { script: Script; settings: ReplaySettings; events: RunEvent[] } {
    const events = this.store.runs.events(run);
    const [settings] = events.flatMap((event) => (event.type === "replay_started" ? event.settings : []));
    return { script: this.#scripts.get(run.conversationId) ?? this.#scriptFromParent(run, settings), settings, events };
  }

  #scriptFromParent({ parentRunId = "" }: Run, { fork }: ReplaySettings): Script {
    try {
      const source = record(this.store, this.runs.get(parentRunId));
      return fork ? forkScript(source, fork.spanId, fork.edit) : source.recording;
    } catch {
      // The parent is gone, so every further call is one that the recording lacks.
      return NO_SCRIPT;
    }
  }

  #reuseAnswers(run: Run): void {
    const { script, settings, events } = this.#replayOf(run);
    const found = reusableAnswers(script, settings, events, pendingRequests(applyEvents(emptyRun(), events)));
    if (!found) return;
    const answering = this.runs
      .answer(run.id, found.answers, {}, [found.reuse])
      // Today's code refuses the answer, so the question stays open for a person.
      .catch((error) => error instanceof Refusal || console.error(error))
      .finally(() => this.#answering.get(run.id) === answering && this.#answering.delete(run.id));
    this.#answering.set(run.id, answering);
  }
}

const isReplay = ({ origin }: Run): boolean => origin === "replay" || origin === "fork";

const lineage = (parent: Run, origin: Run["origin"]) => ({ entityId: parent.entityId, parent, origin });
