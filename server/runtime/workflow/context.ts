import { randomUUID } from "node:crypto";
import { SpanKind } from "@opentelemetry/api";
import type { SavedRequest } from "../../protocol/checkpoint.ts";
import { encode, UnstorableError } from "../../protocol/codec.ts";
import type { AgentEvent } from "../../protocol/events.ts";
import { stringify, toJson } from "../../protocol/json.ts";
import { DEVUI, INTERNAL_SOURCE, PATH_SEPARATOR } from "../../protocol/workflow.ts";
import { checkOptions } from "../check-options.ts";
import { jsonSchemaOf, type Schema } from "../schema.ts";
import type { Operation } from "../telemetry/operation.ts";
import { rememberSchema } from "./answers.ts";
import { type Envelope, pack, unpack } from "./envelope.ts";
import { type Executor, type ExecutorContext, idOf, type StepRef } from "./executor.ts";
import { targetsOf } from "./graph.ts";
import { typeOfValue } from "./message-type.ts";
import { pathOf, type WorkflowScope, warn } from "./scope.ts";
import { idsOf } from "./spans.ts";
import { State } from "./state.ts";

/** The context of one handler call. Its methods are bound, so handlers may destructure it. */
export class StepContext implements ExecutorContext {
  /** The executor's id, with those of the sub-workflows around it. */
  readonly path: string;
  readonly superstep: number;
  isClosed = false;
  hasAsked = false;
  readonly #sent: Envelope[] = [];
  readonly #outputs: unknown[] = [];
  #outputCount = 0;

  constructor(
    readonly scope: WorkflowScope,
    private readonly executor: Executor,
    private readonly from: Envelope[],
    private readonly operation: Operation,
  ) {
    this.path = pathOf(scope, executor.id);
    this.superstep = scope.state.superstep;
  }

  get signal(): AbortSignal {
    return this.scope.signal;
  }

  get state(): State {
    return new State(this.scope.state.shared, "", () => this.#isOpen());
  }

  get ownState(): State {
    return new State(this.scope.state.own, this.executor.id + PATH_SEPARATOR, () => this.#isOpen());
  }

  get sources(): string[] {
    return [...new Set(this.from.map(({ source }) => source))].filter((id) => !id.startsWith(INTERNAL_SOURCE));
  }

  get requestId(): string | undefined {
    return this.from[0].answers?.request.id;
  }

  get agentOptions(): ExecutorContext["agentOptions"] {
    const { signal, conversationId, middleware, emit } = this.scope;
    // Only the executor can make an agent's request one that the run waits for.
    const onEvent = (event: AgentEvent) => event.type !== "request" && emit({ ...event, executorId: this.path });
    return { signal, conversationId, middleware, onEvent };
  }

  /** What it sent, then what it output. */
  get produced(): unknown[] {
    return [...this.#sent.map(unpack), ...this.#outputs];
  }

  readonly send = (value: unknown, options?: { to?: StepRef }): void => {
    if (options !== undefined) checkOptions("ctx.send()", options, { to: true });
    if (!this.#isOpen()) return;
    const { graph, spans, state } = this.scope;
    const source = this.executor.id;
    const target = options?.to === undefined ? undefined : idOf(options.to);
    const packed = pack(value);
    const operation = spans.start("disableMessageSend", "message.send", {
      parent: this.operation.context,
      kind: SpanKind.PRODUCER,
      attributes: {
        "message.type": typeOfValue(value),
        "message.source_id": source,
        "message.target_id": target,
        "message.destination_executor_id": target,
        [DEVUI.SUPERSTEP]: this.superstep,
      },
    });
    operation.setContent("message.content", () => stringify(value));
    const envelope = { source, target, span: idsOf(operation), ...packed };
    operation.end();

    this.#sent.push(envelope);
    if (graph.outgoing.has(source)) state.queue.push(envelope);
    if (target !== undefined && !targetsOf(graph, source).some(({ id }) => id === target)) {
      warn(this.scope, `"${source}" sent a message to "${target}", but no edge leads there.`, source);
    }
  };

  readonly output = (data: unknown, { streamed }: { streamed?: boolean } = {}): void => {
    if (!this.#isOpen()) return;
    this.#outputs.push(data);
    const { outputKinds } = this.scope.graph;
    const type = outputKinds ? outputKinds.get(this.executor.id) : "output";
    if (type === "output") this.operation.span.setAttribute(DEVUI.OUTPUT_COUNT, ++this.#outputCount);
    if (type) this.scope.emit({ type, executorId: this.path, data, ...(streamed && { streamed }) });
  };

  readonly emit = (name: string, data?: unknown): void => {
    if (this.#isOpen()) this.scope.emit({ type: "custom", executorId: this.path, name, data });
  };

  readonly request = (data: unknown, answer?: Schema, { id = randomUUID() }: { id?: string } = {}): string => {
    const { executor } = this;
    const schema = answer ?? executor.answer;
    if (!schema?.["~standard"]) {
      throw new TypeError(`"${executor.id}" must say what answer it wants, as in ctx.request(data, z.string()).`);
    }
    const { live } = pack(data);
    if (live) throw new UnstorableError(`The request of "${executor.id}" holds ${live.reason}. Pass plain data.`);
    if (!executor.onAnswer)
      warn(this.scope, `"${executor.id}" has no onAnswer, so its answer will be dropped.`, executor.id);
    this.ask({
      request: { kind: "input", id, executorId: this.path, data: toJson(data), schema: jsonSchemaOf(schema) ?? {} },
      data: encode(data),
      ...(schema === executor.answer ? { declaredBy: executor.id } : { schemaKey: rememberSchema(schema) }),
    });
    return id;
  };

  /** Records a request whose answer comes back to this executor. */
  ask(pending: Omit<SavedRequest, "executor">): void {
    if (!this.#isOpen()) return;
    const { state, emit } = this.scope;
    const { request } = pending;
    if (state.requests.values.has(request.id)) {
      throw new TypeError(`A request with the id "${request.id}" is already waiting. Give each its own id.`);
    }
    state.requests.set(request.id, { ...pending, executor: this.executor.id });
    this.hasAsked = true;
    this.operation.span.setAttribute(DEVUI.PAUSED, true);
    emit({ type: "request", request, executorId: request.executorId });
  }

  #isOpen(): boolean {
    if (this.signal.aborted) return false;
    if (this.isClosed) {
      const message = `"${this.path}" used its ctx after its handler had returned, to no effect. Is an await missing?`;
      this.scope.emit({ type: "warning", message, executorId: this.path });
      // The run may be over, with nobody listening.
      process.emitWarning(message);
    }
    return !this.isClosed;
  }
}
