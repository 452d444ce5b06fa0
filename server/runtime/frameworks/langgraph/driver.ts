import type { StructuredTool } from "@langchain/core/tools";
import { context } from "@opentelemetry/api";
import { type Json, type JsonObject, toJson } from "../../../protocol/json.ts";
import type { Tool } from "../../agent/tool.ts";
import { Packages } from "../../packages.ts";
import { parse, type Schema } from "../../schema.ts";
import { type Driver, type DriverTurn, type Ending, tracedBy, unsupported } from "../driver.ts";
import { following } from "../following-context.ts";
import { definitionOf, type Graph } from "./definition.ts";
import { type Asked, requestsOf, resumeValuesOf } from "./interrupts.ts";
import { type Messages, plain } from "./messages.ts";
import { GraphSpans, type Instrumentation } from "./spans.ts";
import { type LangGraph, type SavedThread, Thread } from "./thread.ts";
import { createWatcher, type Progress } from "./watcher.ts";

const PACKAGE = "@langchain/langgraph";
const INSTRUMENTATION = "@arizeai/openinference-instrumentation-langchain";

type Singletons = typeof import("@langchain/core/singletons");
type ToJsonSchema = (schema: unknown) => JsonObject;
type Paused = { thread: SavedThread; asked: Asked; progress: Progress };

export async function driveGraph(graph: Graph, takesValue: boolean): Promise<Driver> {
  const packages = new Packages();
  const version = packages.expect(PACKAGE, "A LangGraph.js graph");
  if (!version.startsWith("1."))
    throw unsupported("LangGraph.js", version, "version 1 is", `${PACKAGE}@1 @langchain/core@1`);
  packages.expect("@langchain/core", "A LangGraph.js graph");
  packages.followFormatOf(PACKAGE);
  const langGraph = await packages.load<LangGraph>(PACKAGE);
  const lc = await packages.load<Messages>("@langchain/core/messages");
  const { toJsonSchema } = await packages.load<{ toJsonSchema: ToJsonSchema }>("@langchain/core/utils/json_schema");
  const singletons = await packages.load<Singletons>("@langchain/core/singletons");
  const currentRunId = () =>
    singletons.AsyncLocalStorageProviderSingleton.getRunnableConfig()?.callbacks?.getParentRunId?.();
  const definition = await definitionOf(graph, graph.name ?? "LangGraph");
  const input = takesValue ? inputOf(graph, toJsonSchema) : undefined;

  async function startOf(turn: DriverTurn, thread: Thread): Promise<unknown> {
    if (turn.input?.kind === "value") return turn.input.value;
    if (!turn.resume) return { messages: await thread.unheard(lc, turn) };
    const resume = resumeValuesOf((turn.resume.state as Paused).asked, turn.resume.answers);
    return resume ? new langGraph.Command({ resume }) : null;
  }

  async function run(turn: DriverTurn, spans: GraphSpans): Promise<Ending> {
    const { thread: saved, progress = { superstep: 0, callers: {} } } = (turn.resume?.state ?? {}) as Partial<Paused>;
    const thread = new Thread(langGraph, graph, takesValue ? undefined : turn.conversationId, saved);
    const tracers = turn.tracing ? [spans.instrument(await packages.load<Instrumentation>(INSTRUMENTATION))] : [];
    const stream = await thread.graph.stream((await startOf(turn, thread)) as never, {
      ...thread.config,
      signal: turn.signal,
      streamMode: ["values", "custom"],
      callbacks: [createWatcher(lc, turn, spans, progress, !takesValue), ...tracers],
    });
    let value: unknown;
    let isInterrupted = false;
    for await (const [mode, chunk] of stream) {
      if (mode === "custom") turn.emit({ type: "custom", name: "custom", data: toJson(chunk) });
      else if (langGraph.isInterrupted(chunk)) isInterrupted = true;
      else value = chunk;
    }
    if (isInterrupted) {
      const { requests, asked } = requestsOf((await thread.graph.getState(thread.config)).tasks);
      spans.root.span.setAttribute("devui.paused", true);
      return { pause: { requests, state: { thread: thread.save(), asked, progress } as Json } };
    }
    if (!takesValue) return {};
    const data = plain(lc, value);
    turn.emit({ type: "output", data });
    return { value: data };
  }

  const nodes = Object.values(graph.builder?.nodes ?? {}) as { runnable: { tools?: StructuredTool[] } }[];
  const tools = new Map(nodes.flatMap(({ runnable }) => runnable.tools ?? []).map((tool) => [tool.name, tool]));
  return {
    info: {
      kind: "workflow",
      framework: `LangGraph.js ${version}`,
      description: graph.description,
      inputSchema: input?.jsonSchema as JsonObject | undefined,
      definition: definition && (toJson(definition) as JsonObject),
    },
    tools: [...tools.values()].filter((tool) => tool.schema).map((tool) => toTool(tool, toJsonSchema)),
    ...(await tracedBy(packages, INSTRUMENTATION)),
    checkValue: async (value) => void (await input?.check?.(value)),
    run(turn) {
      const spans = new GraphSpans(turn, definition);
      const inside = following(spans.root.context, () => spans.spanOf(currentRunId()));
      return spans.root.run(() => context.with(inside, () => run(turn, spans)));
    },
  };
}

/** A state that is declared with annotations has the names of its fields at run time, but no types. */
function inputOf({ builder }: Graph, toJsonSchema: ToJsonSchema) {
  type Declared = Partial<Schema> & {
    getInputJsonSchema?(): JsonObject;
    validateInput?(value: unknown): Promise<unknown>;
  };
  const declared = [builder?._inputRuntimeDefinition, builder?._schemaRuntimeDefinition].find(
    (schema) => typeof schema === "object",
  ) as Declared | undefined;
  const fields = Object.keys(builder?._inputDefinition ?? {}).map((key) => [key, {}]);
  if (!declared) return { jsonSchema: builder ? { type: "object", properties: Object.fromEntries(fields) } : {} };
  if (declared.getInputJsonSchema) {
    return { jsonSchema: declared.getInputJsonSchema(), check: (value: Json) => declared.validateInput?.(value) };
  }
  // Unless the graph has an input schema of its own, any part of its state will do as input.
  const isWhole = declared === builder._inputRuntimeDefinition;
  const schema = (isWhole ? declared : (declared as { partial(): unknown }).partial()) as Schema;
  return { jsonSchema: toJsonSchema(schema), check: (value: Json) => parse(schema, value, "input") };
}

function toTool(tool: StructuredTool, toJsonSchema: ToJsonSchema): Tool {
  const { $schema, ...parameters } = toJsonSchema(tool.schema);
  return {
    name: tool.name,
    description: tool.description,
    parameters,
    execute: (args, { signal }) => tool.invoke(args, { signal }),
  };
}
