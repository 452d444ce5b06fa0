import type { Delta, RunEvent, Source } from "../../protocol/events.ts";
import { explain } from "../../protocol/failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { Run } from "../../protocol/run.ts";
import { eventsOf } from "../../protocol/run-view.ts";
import { addUsage, isKnown, type Usage } from "../../protocol/usage.ts";

type OutputItem = { id: string; type: string; status: string } & Record<string, unknown>;
export type StreamEvent = { type: string } & Record<string, unknown>;

export interface ResponseOptions {
  id: string;
  run: Run;
  model: string;
  metadata: Record<string, string>;
  /** Gets each stream event at once, and must not keep it: items change as the run goes on. */
  emit?: (event: StreamEvent) => void;
}

interface OpenText {
  partId: string;
  index: number;
  channel: "output_text" | "reasoning_text";
  part: { type: string; text: string };
}

/** Folds one cycle of a run into an OpenAI Response. Streamed or not, it is this one machine, with one terminal event. */
export class ResponseMachine {
  #status = "in_progress";
  #error: JsonObject | null = null;
  #usage: Usage = {};
  #output: OutputItem[] = [];
  #itemCount = 0;
  #sequence = 0;
  /** By executor, since parallel agents stream at once. */
  readonly #texts = new Map<string | undefined, OpenText>();
  readonly #steps = new Map<string, number>();

  constructor(private readonly options: ResponseOptions) {
    this.#emit("created", { response: this.response });
    this.#emit("in_progress", { response: this.response });
  }

  get hasEnded(): boolean {
    return this.#status !== "in_progress";
  }

  get response(): Record<string, unknown> {
    const { id, run, model, metadata } = this.options;
    return {
      id,
      object: "response",
      created_at: Math.floor(run.startedAt / 1000),
      status: this.#status,
      error: this.#error,
      incomplete_details: null,
      model,
      output: this.#output,
      usage: toResponseUsage(this.#usage),
      conversation: { id: run.conversationId },
      metadata: { ...metadata, trace_id: run.traceId },
      parallel_tool_calls: false,
      tool_choice: "none",
      tools: [],
    };
  }

  apply(event: RunEvent): void {
    switch (event.type) {
      case "text_delta":
      case "reasoning_delta":
        this.#extendText(event);
        break;
      case "tool_call": {
        this.#closeText(event.executorId);
        const index = this.#open("fc", { type: "function_call", call_id: event.id, name: event.name, arguments: "" });
        this.#emitAt(index, "function_call_arguments.delta", { delta: event.arguments });
        this.#emitAt(index, "function_call_arguments.done", { name: event.name, arguments: event.arguments });
        this.#close(index, { arguments: event.arguments });
        break;
      }
      case "tool_result": {
        this.#closeText(event.executorId);
        const index = this.#open("fco", { type: "function_call_output", call_id: event.id, output: event.output });
        this.#close(index, { status: event.isError ? "incomplete" : "completed" });
        break;
      }
      case "reply_replaced":
        this.#closeText(event.executorId);
        this.#output = [];
        for (const again of eventsOf(event.messages, "replaced")) this.apply(again);
        break;
      case "usage":
        this.#usage = addUsage(this.#usage, event.usage);
        break;
      case "executor_invoked":
        this.#steps.set(
          event.executorId,
          this.#open("exec", { type: "executor_action", executor_id: event.executorId }),
        );
        break;
      case "executor_completed":
        this.#closeStep(event.executorId, { result: event.data });
        break;
      case "executor_failed":
        this.#closeStep(event.executorId, { status: "failed", error: { message: explain(event.error) } });
        break;
      case "output": {
        const text = typeof event.data === "string" ? event.data : JSON.stringify(event.data, null, 2);
        this.#extendText({ type: "text_delta", partId: "output", text, executorId: event.executorId });
        this.#closeText(event.executorId);
        break;
      }
      case "run_halted":
        this.#end(event);
        break;
    }
  }

  #end({ status, error }: RunEvent & { type: "run_halted" }): void {
    const isWhole = status === "completed" || status === "paused";
    for (const executorId of this.#texts.keys()) this.#closeText(executorId, isWhole ? "completed" : "incomplete");
    for (const executorId of this.#steps.keys()) this.#closeStep(executorId, { status: "cancelled" });
    this.#status = isWhole ? "completed" : status === "cancelled" ? "cancelled" : "failed";
    if (error) this.#error = { code: "server_error", message: explain(error) };
    // The SDK knows no event for a cancelled response.
    this.#emit(status === "cancelled" ? "incomplete" : this.#status, { response: this.response });
  }

  #extendText({ type, partId, text, executorId }: Delta & Source): void {
    if (!text) return;
    let open = this.#texts.get(executorId);
    if (open?.partId !== partId) {
      this.#closeText(executorId);
      const isText = type === "text_delta";
      const channel = isText ? "output_text" : "reasoning_text";
      const content: object[] = [];
      const index = isText
        ? this.#open("msg", { type: "message", role: "assistant", content })
        : this.#open("rs", { type: "reasoning", summary: [], content });
      open = { partId, index, channel, part: { type: channel, text: "", ...(isText && { annotations: [] }) } };
      content.push(open.part);
      this.#texts.set(executorId, open);
      this.#emitAt(index, "content_part.added", { content_index: 0, part: open.part });
    }
    open.part.text += text;
    this.#emitAt(open.index, `${open.channel}.delta`, { content_index: 0, delta: text, logprobs: [] });
  }

  #closeText(executorId: string | undefined, status = "completed"): void {
    const open = this.#texts.get(executorId);
    if (!open) return;
    this.#texts.delete(executorId);
    this.#emitAt(open.index, `${open.channel}.done`, { content_index: 0, text: open.part.text, logprobs: [] });
    this.#emitAt(open.index, "content_part.done", { content_index: 0, part: open.part });
    this.#close(open.index, { status });
  }

  #closeStep(executorId: string, fields: object): void {
    const index = this.#steps.get(executorId);
    this.#closeText(executorId);
    this.#steps.delete(executorId);
    if (index !== undefined) this.#close(index, fields);
  }

  #open(prefix: string, fields: { type: string } & Record<string, unknown>): number {
    const item = {
      id: `${prefix}_${this.options.id.slice("resp_".length)}_${this.#itemCount++}`,
      status: "in_progress",
      ...fields,
    };
    const index = this.#output.push(item) - 1;
    this.#emit("output_item.added", { output_index: index, item });
    return index;
  }

  #close(index: number, fields: object): void {
    const item = Object.assign(this.#output[index], { status: "completed" }, fields);
    this.#emit("output_item.done", { output_index: index, item });
  }

  #emitAt(index: number, type: string, fields: object): void {
    this.#emit(type, { item_id: this.#output[index].id, output_index: index, ...fields });
  }

  #emit(type: string, fields: object): void {
    this.options.emit?.({ type: `response.${type}`, sequence_number: ++this.#sequence, ...fields });
  }
}

function toResponseUsage(usage: Usage): object | null {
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
