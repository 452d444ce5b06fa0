import type { Difference } from "../../protocol/debug.ts";
import type { ApiCall, Delta, RunEvent, Source } from "../../protocol/events.ts";
import { explain } from "../../protocol/failure.ts";
import type { ToolCall } from "../../protocol/message.ts";
import type { Run } from "../../protocol/run.ts";
import { eventsOf } from "../../protocol/run-view.ts";
import { addUsage, isKnown, type Usage } from "../../protocol/usage.ts";
import type { Span } from "../../trace/span.ts";
import { Extensions, wantsExtensions } from "./extensions.ts";
import { fileFields, requestFields, resultFields } from "./items.ts";
import { toSeconds } from "./list.ts";
import { type Emit, Output, type Slot, type TextSlot } from "./output.ts";
import type { Item, Response } from "./shapes.ts";

type EventOf<Type> = RunEvent & { type: Type };

const CUT_OFF_REASONS = { length: "max_output_tokens", content_filter: "content_filter" };

/** What one executor, or a lone agent, has under way. Parallel executors stream at once. */
interface Speaker {
  step?: Slot;
  text?: { partId: string; slot: TextSlot };
  /** What `reply_replaced` would take back. */
  reply: Slot[];
}

/**
 * Folds one cycle of a run into an OpenAI Response, from the event that opens the cycle. Streamed, unstreamed and
 * retrieved responses all come from this one machine, which emits exactly one terminal event.
 */
export class ResponseMachine {
  #status: Response["status"] = "in_progress";
  /** The one at which a replay stopped. */
  #difference?: Difference;
  /** Set while a lone agent's latest reply is one that the model did not finish. */
  #cutOffBy?: keyof typeof CUT_OFF_REASONS;
  #error: Response["error"] = null;
  #usage: Usage = {};
  #startedAt = 0;
  #call: ApiCall = {};
  #extensions?: Extensions;
  readonly #emit: Emit;
  readonly #output: Output;
  readonly #speakers = new Map<string | undefined, Speaker>();
  readonly #callIds = new Set<string>();

  constructor(
    private readonly id: string,
    private readonly run: Run,
    private readonly stream?: { emit: Emit; showsTraces: boolean },
  ) {
    this.#emit = stream?.emit ?? (() => {});
    this.#output = new Output(id, this.#emit);
  }

  get hasEnded(): boolean {
    return this.#status !== "in_progress";
  }

  get response(): Response {
    const { model = "devui", metadata, previousResponseId = null, background = false, isThrowaway } = this.#call;
    const { conversationId, traceId } = this.run;
    return {
      id: this.id,
      object: "response",
      created_at: toSeconds(this.#startedAt),
      status: this.#status,
      error: this.#error,
      incomplete_details: this.#status === "incomplete" ? this.#whyIncomplete() : null,
      model,
      output: this.#output.items,
      usage: toResponseUsage(this.#usage),
      conversation: isThrowaway ? null : { id: conversationId },
      previous_response_id: previousResponseId,
      background,
      store: !isThrowaway,
      metadata: { ...metadata, ...(traceId && { trace_id: traceId }) },
      instructions: null,
      temperature: null,
      top_p: null,
      parallel_tool_calls: false,
      tool_choice: "none",
      tools: [],
    };
  }

  /** Takes a batch of the log and the spans that came with it. What follows the cycle's end is ignored. */
  take(events: readonly RunEvent[], spans: readonly Span[] = []): this {
    for (const event of events) {
      if (this.hasEnded) break;
      if (event.type === "run_halted") this.#end(event, spans);
      else this.#apply(event);
    }
    if (!this.hasEnded) this.#extensions?.addSpans(spans);
    return this;
  }

  #apply(event: RunEvent): void {
    const speaker = this.#speakerOf(event as Source);
    const output = this.#output;
    switch (event.type) {
      case "text_delta":
      case "reasoning_delta":
        this.#extendText(speaker, event);
        return;
      case "run_started":
      case "run_resumed":
        this.#begin(event);
        break;
      case "tool_call":
        this.#closeText(speaker);
        speaker.reply.push(this.#addCall(event));
        break;
      case "tool_result":
        this.#closeText(speaker);
        speaker.reply.push(output.add("fco", resultFields(event)));
        break;
      case "file":
        this.#closeText(speaker);
        speaker.reply.push(output.add("file", fileFields("output", event)));
        break;
      case "request":
        this.#closeText(speaker);
        output.add("req", requestFields(event.request, this.run.entityId));
        break;
      case "reply_replaced":
        this.#cutOffBy = undefined;
        this.#closeText(speaker, "incomplete");
        for (const slot of speaker.reply.splice(0)) output.withdraw(slot);
        for (const again of eventsOf(event.messages, "replaced"))
          this.#apply({ ...again, executorId: event.executorId });
        break;
      case "call_differs":
        if (event.difference.action === "stop") this.#difference ??= event.difference;
        break;
      case "usage":
        this.#usage = addUsage(this.#usage, event.usage);
        this.#cutOffBy = undefined;
        break;
      case "warning":
        if (event.executorId === undefined) this.#cutOffBy ??= event.cutOffBy;
        break;
      case "executor_invoked":
        this.#closeStep(speaker);
        speaker.step = output.open("exec", { type: "executor_action", executor_id: event.executorId });
        speaker.reply = [];
        break;
      case "executor_completed":
        this.#closeStep(speaker, { result: event.data });
        break;
      case "executor_failed":
        this.#closeText(speaker, "incomplete");
        this.#closeStep(speaker, { status: "failed", error: { message: explain(event.error) } });
        break;
      case "output":
      case "intermediate":
        this.#closeText(speaker);
        this.#addYield(event);
        break;
    }
    this.#extensions?.add(event);
  }

  #begin({ at, api }: EventOf<"run_started" | "run_resumed">): void {
    this.#startedAt = at;
    this.#call = api ?? { model: this.run.entityId };
    if (this.stream && wantsExtensions(this.#call)) {
      const ids = { response_id: this.id, entity_id: this.run.entityId };
      this.#extensions = new Extensions(this.#output, this.#emit, ids, this.stream.showsTraces);
    }
    const { response } = this;
    this.#emit({ type: "response.created", response });
    this.#emit({ type: "response.in_progress", response });
  }

  #end(halt: EventOf<"run_halted">, spans: readonly Span[]): void {
    const { status, error } = halt;
    if (status !== "completed") this.#cutOffBy = undefined;
    const isWhole = status === "completed" || status === "paused";
    for (const speaker of this.#speakers.values()) {
      this.#closeText(speaker, isWhole && !this.#cutOffBy ? "completed" : "incomplete");
      this.#closeStep(speaker, { status: "cancelled" });
    }
    this.#status = isWhole ? "completed" : status === "cancelled" ? "cancelled" : "failed";
    if (this.#whyIncomplete()) this.#status = "incomplete";
    if (error) this.#error = { code: "server_error", message: explain(error) };
    this.#extensions?.addSpans(spans);
    this.#extensions?.add(halt);

    const { response } = this;
    if (this.#status !== "cancelled") this.#emit({ type: `response.${this.#status}`, response });
    // OpenAI has no event for a cancelled response, and its SDK throws on one that it does not know.
    else if (!this.#extensions) this.#emit({ type: "response.incomplete", response });
    else this.#emit({ type: "response.cancelled", response, response_id: this.id, message: "The run was cancelled." });
  }

  #whyIncomplete(): Response["incomplete_details"] {
    if (this.#difference) return { reason: "replay_differs", difference: this.#difference };
    return this.#cutOffBy ? { reason: CUT_OFF_REASONS[this.#cutOffBy] } : null;
  }

  #speakerOf({ executorId }: Source): Speaker {
    let speaker = this.#speakers.get(executorId);
    if (!speaker) {
      speaker = { reply: [] };
      this.#speakers.set(executorId, speaker);
    }
    return speaker;
  }

  #extendText(speaker: Speaker, { type, partId, text, executorId }: Delta & Source): void {
    if (!text) return;
    if (speaker.text?.partId !== partId) {
      this.#closeText(speaker);
      const fields = executorId === undefined ? undefined : { metadata: { executor_id: executorId } };
      const slot = this.#output.openText(type === "text_delta" ? "output_text" : "reasoning_text", fields);
      speaker.text = { partId, slot };
      speaker.reply.push(slot);
    }
    this.#output.extendText(speaker.text.slot, text);
  }

  #addCall({ id, name, arguments: args }: ToolCall): Slot {
    // DevUI clients take a delta's item id for the call's id. Some providers repeat those, and items must differ.
    const lendsId = wantsExtensions(this.#call) && !this.#callIds.has(id);
    this.#callIds.add(id);
    return this.#output.addCall({ ...(lendsId && { id }), call_id: id, name }, args);
  }

  #addYield({ type, data, executorId }: EventOf<"output" | "intermediate">): void {
    const text = typeof data === "string" ? data : JSON.stringify(data, null, 2);
    const kind = type === "output" ? "terminal" : "intermediate";
    const metadata = { workflow_event_type: type, workflow_output_kind: kind, executor_id: executorId };
    // DevUI clients read a result from the item as it is added, and OpenAI clients from its deltas.
    if (this.#extensions) {
      const content = [{ type: "output_text", text, annotations: [] }];
      this.#output.add("msg", { type: "message", role: "assistant", content, metadata });
      return;
    }
    const slot = this.#output.openText("output_text", { metadata });
    this.#output.extendText(slot, text);
    this.#output.closeText(slot);
  }

  #closeText(speaker: Speaker, status?: Item["status"]): void {
    if (speaker.text) this.#output.closeText(speaker.text.slot, status);
    speaker.text = undefined;
  }

  #closeStep(speaker: Speaker, fields?: Partial<Item>): void {
    this.#closeText(speaker);
    if (speaker.step) this.#output.close(speaker.step, fields);
    speaker.step = undefined;
  }
}

function toResponseUsage(usage: Usage): Response["usage"] {
  if (!isKnown(usage)) return null;
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, reasoningTokens = 0 } = usage;
  return {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    input_tokens_details: { cached_tokens: cacheReadTokens },
    output_tokens_details: { reasoning_tokens: reasoningTokens },
  };
}
