import type { BaseTracer, Run } from "@langchain/core/tracers/base";
import { type Attributes, type Context, context, type Span, trace } from "@opentelemetry/api";
import { type Json, stringify } from "../../../protocol/json.ts";
import { DEVUI, PATH_SEPARATOR, type WorkflowDefinition } from "../../../protocol/workflow.ts";
import type { Operation } from "../../telemetry/operation.ts";
import { Telemetry } from "../../telemetry/telemetry.ts";
import type { DriverTurn } from "../driver.ts";
import { turnTracerProvider } from "../tracing.ts";

export type Instrumentation = typeof import("@arizeai/openinference-instrumentation-langchain");

interface NodeStart {
  runId: string;
  parentRunId?: string;
  path: string[];
  /** As LangGraph counts, across the turns of a thread. */
  step: number;
  superstep: number;
}

export type NodeRun = NodeStart & { operation: Operation };

/** Interrupts, and commands for a parent graph, travel as errors. */
export const isControlFlow = (error: unknown): boolean => Object(error).is_bubble_up === true;

/** The handler of the instrumentation, with the span of each run that it has open. */
type Tracer = BaseTracer & { runs?: Record<string, { span: Span } | undefined> };

/**
 * One turn's spans. The graph, its nodes and its edges get those of our workflows, from which the graph view is drawn.
 * What happens inside a node is left to the instrumentation.
 */
export class GraphSpans {
  readonly root: Operation;
  /** The call that each run of a tool answers. */
  readonly callIds = new Map<string, string | undefined>();
  readonly #telemetry = new Telemetry();
  /** Where the children of each run go, for the runs that the instrumentation must leave alone. */
  readonly #contexts = new Map<string | undefined, Context>();
  /** The last step in which each node finished. */
  readonly #finished = new Map<string, number>();
  #tracer?: Tracer;

  constructor(
    private readonly turn: DriverTurn,
    private readonly definition?: WorkflowDefinition,
  ) {
    this.root = this.#telemetry.start("workflow.run", {
      attributes: {
        ...this.#placeOf([]),
        "workflow.id": definition?.id,
        "workflow.name": turn.name,
        "workflow.definition": definition && JSON.stringify({ ...definition, name: turn.name }),
        "gen_ai.conversation.id": turn.conversationId,
      },
    });
  }

  /** The instrumentation's handler, for this turn alone. Left to itself, it would patch LangChain for the process. */
  instrument({ LangChainInstrumentation }: Instrumentation): BaseTracer {
    const CallbackManager = { _configureSync: (handlers?: Tracer[]) => handlers ?? [] };
    const options = { tracerProvider: turnTracerProvider, instrumentationConfig: { enabled: false } };
    new LangChainInstrumentation(options).manuallyInstrument({ CallbackManager } as never);
    const [tracer] = CallbackManager._configureSync();
    const onRunCreate = tracer.onRunCreate?.bind(tracer);
    tracer.awaitHandlers = true;
    // A tool that interrupts has not failed.
    const { stringifyError } = tracer as unknown as { stringifyError(error: unknown): string };
    Object.assign(tracer, {
      stringifyError: (error: unknown) => (isControlFlow(error) ? undefined : stringifyError(error)),
    });
    tracer.onRunCreate = async (run: Run) => {
      // LangChain calls its handlers side by side, and the watcher must have seen this run first.
      await undefined;
      if (this.#contexts.has(run.id)) return;
      // Of arguments with one field, the instrumentation would keep the value and drop the name.
      if (run.run_type === "tool" && !("input" in run.inputs)) run.inputs = { input: stringify(run.inputs) };
      await context.with(this.#contextOf(run.parent_run_id), () => onRunCreate?.(run));
      // The instrumentation leaves out the id that ties a tool's span to its call in the chat.
      tracer.runs?.[run.id]?.span.setAttributes({ "gen_ai.tool.call.id": this.callIds.get(run.id) });
    };
    this.#tracer = tracer;
    return tracer;
  }

  /** The span of a LangChain run, or of the nearest one around it that has a span. */
  spanOf(runId: string | undefined): Span | undefined {
    return trace.getSpan(this.#contextOf(runId));
  }

  isDrawn(path: string[]): boolean {
    return this.#graphAt(path)?.executors[path.at(-1) ?? ""] !== undefined;
  }

  skip(runId: string, parentRunId?: string): void {
    this.#contexts.set(runId, this.#contextOf(parentRunId));
  }

  startNode(node: NodeStart, input: Json): NodeRun {
    const id = node.path.at(-1) ?? "";
    const parent = this.#contextOf(node.parentRunId);
    this.#traceEdgesTo(node, parent);
    const operation = this.#telemetry.start(`executor.process ${id}`, {
      parent,
      attributes: {
        ...this.#placeOf(node.path.slice(0, -1)),
        "executor.id": id,
        "executor.type": this.#graphAt(node.path)?.executors[id]?.type ?? "FunctionExecutor",
        [DEVUI.SUPERSTEP]: node.superstep,
      },
    });
    operation.setContent("executor.input", () => JSON.stringify(input));
    this.#contexts.set(node.runId, operation.context);
    return { ...node, operation };
  }

  endNode({ operation, path, step }: NodeRun, ending: { output: Json; isPaused?: boolean; error?: unknown }): void {
    if ("error" in ending) operation.fail(ending.error);
    else if (ending.isPaused) operation.span.setAttribute(DEVUI.PAUSED, true);
    else operation.setContent("executor.output", () => JSON.stringify(ending.output));
    operation.end();
    this.#finished.set(path.join(PATH_SEPARATOR), step);
  }

  /** LangGraph does not say which edge led to a node. It is each one from a node of the step before, or a join. */
  #traceEdgesTo({ path, step, superstep }: NodeStart, parent: Context): void {
    const outer = path.slice(0, -1);
    for (const { id, type, edges } of this.#graphAt(path)?.edge_groups ?? []) {
      for (const { source_id, target_id } of edges) {
        const finished = this.#finished.get([...outer, source_id].join(PATH_SEPARATOR));
        const wasTaken = type === "FanInEdgeGroup" ? finished !== undefined : finished === step - 1;
        if (target_id !== path.at(-1) || !wasTaken) continue;
        const attributes = {
          ...this.#placeOf(outer),
          "edge_group.type": type,
          "edge_group.id": id,
          "edge_group.delivered": true,
          "edge_group.delivery_status": "delivered",
          "message.source_id": source_id,
          [DEVUI.DELIVERED_TO]: [target_id],
          [DEVUI.SUPERSTEP]: superstep,
        };
        this.#telemetry.start(`edge_group.process ${type}`, { parent, attributes }).end();
      }
    }
  }

  #contextOf(runId: string | undefined): Context {
    const span = this.#tracer?.runs?.[runId ?? ""]?.span;
    return this.#contexts.get(runId) ?? (span ? trace.setSpan(this.root.context, span) : this.root.context);
  }

  /** The graph that holds the node. */
  #graphAt(path: string[]): WorkflowDefinition | undefined {
    return path.slice(0, -1).reduce((graph, id) => graph?.executors[id]?.workflow, this.definition);
  }

  #placeOf(outer: string[]): Attributes {
    const { stepId } = this.turn;
    return { [DEVUI.WORKFLOW_PATH]: (stepId ? [stepId, ...outer] : outer).join(PATH_SEPARATOR) || undefined };
  }
}
