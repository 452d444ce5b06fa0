import type { RunEvent } from "../protocol/events.ts";
import { closeCalls, messagesOf } from "../protocol/history.ts";
import type { Run } from "../protocol/run.ts";
import { applyEvents, emptyRun, type RunView } from "../protocol/run-view.ts";
import type { Outcome } from "../protocol/worker.ts";
import type { Store } from "../store/store.ts";
import { emptyReport, type Report } from "../trace/report.ts";
import { type Span, STATUS_ERROR, toNanos } from "../trace/span.ts";
import type { Feed } from "./feed.ts";

/** The only writer of one run's log. Whatever it is given is committed first and announced after. */
export class RunWriter {
  view: RunView;
  #hasHalted: boolean;

  constructor(
    public run: Run,
    private readonly store: Store,
    private readonly feed: Feed,
    earlier: RunEvent[] = [],
  ) {
    this.view = applyEvents(emptyRun(), earlier);
    this.#hasHalted = earlier.some(({ type }) => type === "run_halted");
  }

  /** `alongside` joins the same transaction. */
  write(report: Partial<Report>, alongside?: () => void, at?: number): void {
    const announce = this.store.transaction(() => {
      alongside?.();
      return this.stage(Object.assign(emptyReport(this.run.id), report), at);
    });
    announce();
  }

  /** Writes within the caller's transaction. Nothing else changes until the caller, having committed, calls the result. */
  stage(report: Report, at = Date.now()): () => void {
    const { store, feed } = this;
    const { outcome } = report;
    const events: RunEvent[] = outcome ? [...report.events, { type: "run_halted", at, ...outcome }] : report.events;
    const view = applyEvents(this.view, events);
    const isTransition = this.view.seq === 0 || view.status !== this.view.status;
    const run = isTransition ? summarise(this.run, view) : this.run;
    const owner = { runId: run.id, entityId: run.entityId, conversationId: run.conversationId };

    if (isTransition) store.runs.save(run);
    if (events.length > 0) store.runs.appendEvents(run, view.seq, events);
    store.runs.addCheckpoints(run, report.checkpoints);
    const batches = store.traces.add(report, owner);
    const isCutShort = outcome && outcome.status !== "paused" && outcome.status !== "completed";
    if (outcome) {
      const history = isCutShort ? closeCalls(messagesOf(view)) : messagesOf(view);
      store.conversations.setMessages(run.conversationId, run.id, history, { isFirstHalt: !this.#hasHalted });
    }
    const abandoned = isCutShort ? this.#abandonedSpans().map((span) => closeSpan(span, outcome, at)) : [];
    batches.push(...store.traces.add({ spans: abandoned, logs: [] }, owner));

    return () => {
      const after = this.view.seq;
      this.view = view;
      this.run = run;
      this.#hasHalted ||= outcome !== undefined;
      if (abandoned.length > 0) report.spans = [...report.spans, ...abandoned];
      feed.publishRows(batches);
      feed.emit(`run:${run.id}`, { after, events, spans: report.spans });
      if (isTransition) feed.emit("run", run);
      feed.emit("recorded", report);
    };
  }

  /** Spans that no process will end. */
  #abandonedSpans(): Span[] {
    return this.run.traceId ? this.store.traces.spans(this.run.traceId, { runId: this.run.id, isOpen: true }) : [];
  }
}

function summarise(run: Run, { status, haltedAt, usage, items }: RunView): Run {
  const hadErrors = items.some(
    (item) => (item.kind === "tool" && item.result?.error) || (item.kind === "step" && item.error),
  );
  return { ...run, status, haltedAt, usage, hadErrors };
}

function closeSpan(span: Span, outcome: Outcome, at: number): Span {
  const endNs = BigInt(toNanos(at)) > BigInt(span.startNs) ? toNanos(at) : span.startNs;
  if (outcome.status !== "interrupted")
    return { ...span, endNs, attributes: { ...span.attributes, "devui.cancelled": true } };
  // The cause may hold content, and this span's settings are not known here. The run has the cause.
  const status = { code: STATUS_ERROR, message: "Interrupted" };
  return { ...span, endNs, status, attributes: { ...span.attributes, "error.type": "Interrupted" } };
}
