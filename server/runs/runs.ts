import type { Catalog } from "../catalog/catalog.ts";
import type { Version } from "../catalog/entry.ts";
import type { JobDebug } from "../protocol/debug.ts";
import type { RunEvent } from "../protocol/events.ts";
import { Refusal } from "../protocol/failure.ts";
import type { Json } from "../protocol/json.ts";
import type { Conversation, Run } from "../protocol/run.ts";
import type { Job } from "../protocol/worker.ts";
import type { Store } from "../store/store.ts";
import { type ActiveRun, ActiveRuns } from "./active-runs.ts";
import { chainTo } from "./checkpoints.ts";
import type { EventBatch, Feed } from "./feed.ts";
import { newConversationId, newId, newTraceId } from "./ids.ts";
import { answersIn, checkAnswers, checkInput, newConversation, titleOf } from "./intake.ts";
import { Quota } from "./quota.ts";
import { recoverRuns } from "./recover.ts";
import { RunWriter } from "./run-writer.ts";
import type { Caller, Place, Task } from "./start.ts";

/** A run's stretch from a start or a resume to the next halt. */
export interface Cycle {
  run: Run;
  /** The number of the event before its first. */
  after: number;
}

/** The life of runs. They belong to the server, so they outlive the tab or request that started them. */
export class Runs {
  /** Asked before each cycle. */
  debugFor?: (run: Run) => JobDebug | undefined;
  readonly #keptDefinitions = new WeakSet<object>();
  readonly #active: ActiveRuns;
  readonly #quota = new Quota((runId) => this.#active.get(runId) !== undefined);

  constructor(
    private readonly catalog: Catalog,
    private readonly store: Store,
    private readonly feed: Feed,
  ) {
    recoverRuns(store, feed);
    this.#active = new ActiveRuns(catalog, store, feed);
  }

  active(runId: string): ActiveRun | undefined {
    return this.#active.get(runId);
  }

  conversation(id: string, visitor?: string): Conversation {
    const conversation = this.store.conversations.get(id, visitor);
    if (conversation) return conversation;
    throw new Refusal(
      404,
      "conversation_not_found",
      `There is no conversation "${id}". Start a new one.`,
      "conversation",
    );
  }

  get(id: string, visitor?: string): Run {
    const run = this.#active.get(id)?.writer.run ?? this.store.runs.get(id);
    if (run && (!visitor || this.store.conversations.get(run.conversationId, visitor))) return run;
    throw new Refusal(404, "run_not_found", `There is no run "${id}". It may have been deleted.`);
  }

  /** In a chat that waits for the user's next message, that message resumes the paused run instead. */
  async start(task: Task, place: Place = { history: [] }, caller: Caller = {}): Promise<Cycle> {
    const { entityId, input, tool, basis: { parent, origin, opening, checkpoint } = {} } = task;
    const { visitor, traceParent, api, interactive } = caller;
    const { id: conversationId = newConversationId(), history: seed } =
      typeof place === "string" ? { id: place, history: undefined } : place;
    const job: Job = {
      runId: newId(),
      conversationId,
      ...(checkpoint ? { checkpoints: [checkpoint] } : { input }),
      history: [],
      modelCall: task.modelCall ?? parent?.modelCall,
      tool,
      trace: this.catalog.isTracing ? (traceParent ?? { traceId: newTraceId() }) : undefined,
    };
    const version = await this.catalog.acquire(entityId, (version) => checkInput(version, job));

    // Nothing waits from here on, so two requests cannot both pass these checks.
    const isNew = seed !== undefined && !this.store.conversations.get(conversationId);
    const conversation = isNew
      ? { ...newConversation(entityId), id: conversationId, branchOf: parent?.id }
      : this.conversation(conversationId, visitor);
    if (conversation.entityId && conversation.entityId !== entityId) {
      throw new Refusal(400, "wrong_entity", `That conversation is with "${conversation.entityId}".`, "conversation");
    }
    const isChat = !version.info.inputSchema;
    const paused = isChat && !isNew ? this.#pausedIn(conversationId) : [];
    for (const { run, view } of paused) {
      const answers = answersIn(input, view);
      if (answers) return this.answer(run.id, answers, caller);
    }
    this.#quota.admit(visitor, job.runId);
    // A message that answers nothing withdraws the open questions.
    for (const writer of paused) writer.write({ outcome: { status: "cancelled" } });
    if (isChat) job.history = isNew ? seed : this.store.conversations.history(conversationId);

    const at = Date.now();
    const title = titleOf(input);
    const run: Run = {
      id: job.runId,
      entityId,
      conversationId,
      status: "running",
      title,
      startedAt: at,
      usage: {},
      hadErrors: false,
      traceId: job.trace?.traceId,
      ...this.#codeOf(version),
      modelCall: job.modelCall,
      parentRunId: parent?.id,
      origin,
      interactive,
    };
    const events: RunEvent[] = [{ type: "run_started", at, input, api }];
    if (opening) events.push(opening);
    const touched = { ...conversation, entityId, title: conversation.title || title, updatedAt: at };
    const writer = new RunWriter(run, this.store, this.feed);
    writer.write({ events, checkpoints: job.checkpoints ?? [] }, () => {
      this.store.conversations.save(touched, visitor);
      if (isNew && seed.length > 0) this.store.conversations.addMessages(conversationId, newId(), seed);
    });
    this.#launch(writer, version, job);
    return { run: writer.run, after: 0 };
  }

  /** Resumes a paused run. Each request takes one answer; any of those pending may be answered. */
  async answer(
    runId: string,
    answers: Record<string, Json>,
    caller: Caller = {},
    notes: RunEvent[] = [],
  ): Promise<Cycle> {
    const { visitor, api } = caller;
    const { entityId, conversationId, traceId } = this.get(runId, visitor);
    const { view } = this.#writerOf(runId);
    checkAnswers(view, answers);
    const { info } = await this.catalog.acquire(entityId);
    const job: Job = {
      runId,
      conversationId,
      answers,
      history: info.inputSchema ? [] : this.store.conversations.history(conversationId),
      checkpoints: chainTo(this.store.runs.checkpoints({ id: runId, conversationId })),
      trace: this.catalog.isTracing ? { traceId: traceId ?? newTraceId() } : undefined,
    };
    const after = view.seq;
    const version = await this.catalog.acquire(entityId, ({ worker }) => worker.check(job));

    const writer = this.#writerOf(runId);
    checkAnswers(writer.view, answers);
    // Another answer came and went meanwhile, so the job is out of date.
    if (writer.view.seq !== after) return this.answer(runId, answers, caller, notes);
    this.#quota.admit(visitor, runId);
    writer.run = { ...writer.run, ...this.#codeOf(version), traceId: traceId ?? job.trace?.traceId };
    writer.write({ events: [{ type: "run_resumed", at: Date.now(), answers, api }, ...notes] });
    this.#launch(writer, version, job);
    return { run: writer.run, after };
  }

  /** Resolves once the run has ended. One that has ended already stays as it is. */
  async cancel(runId: string, visitor?: string): Promise<Run> {
    this.get(runId, visitor);
    for (let active = this.#active.get(runId); active; active = this.#active.get(runId)) {
      active.worker.cancel(runId);
      await new Promise((resolve) => this.feed.once(`run:${runId}`, resolve));
    }
    if (this.get(runId).status === "paused") this.#writerOf(runId).write({ outcome: { status: "cancelled" } });
    return this.get(runId);
  }

  async delete(runId: string): Promise<void> {
    this.store.eraser.run(await this.cancel(runId));
    this.feed.announce("conversations");
    this.feed.announce("traces");
  }

  async deleteConversation(id: string, visitor?: string): Promise<void> {
    this.conversation(id, visitor);
    for (let runs = this.#active.in(id); runs.length > 0; runs = this.#active.in(id)) {
      await Promise.all(runs.map((run) => this.cancel(run.id)));
    }
    this.store.eraser.conversation(id);
    this.feed.announce("conversations");
    this.feed.announce("traces");
  }

  /** Gives the listener the events after `after`, now and as they come, until the returned function is called. */
  follow(run: Run, after: number, listener: (batch: EventBatch) => void): () => void {
    this.feed.on(`run:${run.id}`, listener);
    listener({ after, events: this.store.runs.events(run, after), spans: [] });
    return () => this.feed.off(`run:${run.id}`, listener);
  }

  /** A chat has one speaker at a time, so this throws while a run is going. */
  #pausedIn(conversationId: string): RunWriter[] {
    if (this.#active.in(conversationId).length > 0) {
      throw new Refusal(
        409,
        "conversation_busy",
        "This conversation is still answering. Wait, or stop its run.",
        "conversation",
      );
    }
    return this.store.runs.unfinished(conversationId).map(({ id }) => this.#writerOf(id));
  }

  #writerOf(runId: string): RunWriter {
    const run = this.get(runId);
    return this.#active.get(runId)?.writer ?? new RunWriter(run, this.store, this.feed, this.store.runs.events(run));
  }

  /** What a run notes of its code. A workflow's definition is kept, so that its graph outlives an edit. */
  #codeOf({ codeVersion, info: { definition } }: Version): Pick<Run, "codeVersion" | "workflowId"> {
    if (typeof definition?.id !== "string") return { codeVersion };
    if (!this.#keptDefinitions.has(definition)) this.store.definitions.keep(definition.id, definition);
    this.#keptDefinitions.add(definition);
    return { codeVersion, workflowId: definition.id };
  }

  #launch(writer: RunWriter, { worker }: Version, job: Job): void {
    this.#active.launch({ writer, worker }, { ...job, debug: this.debugFor?.(writer.run) });
  }
}
