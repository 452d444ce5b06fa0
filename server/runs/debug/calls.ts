// A run's model and tool calls, read back from its spans.
import { type Amendment, type CallEdit, DEBUG_TAGS, REPLAY_ATTRIBUTES } from "../../protocol/debug.ts";
import { Refusal } from "../../protocol/failure.ts";
import { type Json, type JsonObject, toText, tryParse } from "../../protocol/json.ts";
import {
  collectSettings,
  extendPath,
  namedStep,
  type RecordedCall,
  type RecordedError,
  type RecordedModelCall,
  type RecordedToolCall,
  SETTING_ATTRIBUTES,
  toolStep,
} from "../../protocol/recording.ts";
import type { Run } from "../../protocol/run.ts";
import type { Store } from "../../store/store.ts";
import { asData } from "../../trace/changes.ts";
import { contentOf, type SpanContent, type TranscriptMessage } from "../../trace/content.ts";
import { isAllForeign, isOurAgent } from "../../trace/replayable.ts";
import { toRow } from "../../trace/row.ts";
import { type Span, textAt } from "../../trace/span.ts";
import { buildTree, type SpanNode } from "../../trace/tree.ts";

const INPUT = "gen_ai.input.messages";

/** The last request on each path: its text without the closing bracket, and its messages. */
type Prompts = Map<string, { prefix: string; messages: TranscriptMessage[] }>;

export interface TracedCall {
  call: RecordedCall;
  spanId: string;
  /** Of the agent or the tool. */
  name: string;
  startMs: number;
  /** False when the run was stopped during the call, or a person had it tried again. */
  counts: boolean;
  isReplayed: boolean;
}

export const cannotReplay = (reason: string): Refusal =>
  new Refusal(409, "cannot_replay", `This run cannot be replayed: ${reason}`);

const NO_CONTENT =
  "it was captured without content. Run it again without ENABLE_SENSITIVE_DATA=false or enableSensitiveData: false.";

const editedExecutor = (id: string): string =>
  `at a breakpoint, "${id}" got another message or was made to fail, and a recording holds only model and tool calls. ` +
  "Run it again from a checkpoint, or without that edit.";

export interface TracedCalls {
  /** In the order in which they started, with those that do not count. */
  traced: TracedCall[];
  /** The paths at which user code called a model through another library. */
  foreignPaths: string[];
}

export function tracedCalls(store: Store, run: Run): TracedCalls {
  const { traceId } = run;
  if (!traceId)
    throw cannotReplay("tracing was off, so its calls were not captured. Switch tracing on and run it again.");
  const spans = new Map(store.traces.spans(traceId).map((span) => [span.spanId, span]));
  if (spans.size === 0) throw cannotReplay("its trace is gone. Run it again.");

  const tree = buildTree([...spans.values()].map(toRow));
  if (isAllForeign(tree))
    throw cannotReplay("no agent-devui agent ran in it, so there is no call to answer. Regenerate it instead.");

  const paths = new Map<SpanNode | undefined, string>([[undefined, ""]]);
  const calls: TracedCall[] = [];
  const foreignPaths: string[] = [];
  const prompts: Prompts = new Map();
  /** By the agent's span and the tool call's id. */
  const latest = new Map<string, TracedCall>();
  for (const node of tree.nodes) {
    const { row, parent } = node;
    const span = spans.get(row.id) as Span;
    const outer = paths.get(parent);
    if (outer === undefined || (outer === "" && isAnotherRuns(node, span, run))) continue;
    const agent = isOurAgent(parent) ? parent?.row : undefined;
    const name = row.subject ?? agent?.subject ?? "";

    let path = row.category === "executor" ? extendPath(outer, namedStep(name)) : outer;
    if (agent && (row.category === "model" || row.category === "tool")) {
      const own = extendPath(outer, namedStep(agent.subject ?? ""));
      let call: RecordedCall;
      if (row.category === "tool") {
        path = extendPath(own, toolStep(name, row.toolCallId ?? ""));
        call = toolCall(path, span);
      } else {
        const said = INPUT in span.attributes ? readPrompt(span, own, prompts) : fromLogs(store, span);
        call = modelCall(own, span, said, spans.get(agent.id) as Span);
      }
      const counts = !span.attributes["devui.cancelled"] && row.error !== "Interrupted" && row.endMs !== undefined;
      if (span.attributes[DEBUG_TAGS.INJECTED]) call.isEdited = true;
      if (REPLAY_ATTRIBUTES.EDIT in span.attributes) call.edit = jsonAt(span, REPLAY_ATTRIBUTES.EDIT);
      const isReplayed = DEBUG_TAGS.REPLAYED in span.attributes;
      const traced = { call, spanId: row.id, name, startMs: row.startMs, counts, isReplayed };
      calls.push(traced);
      latest.set(`${agent.id} ${row.toolCallId}`, traced);
    } else if (REPLAY_ATTRIBUTES.AMENDMENT in span.attributes) {
      const amendment: Amendment = JSON.parse(toText(span.attributes[REPLAY_ATTRIBUTES.AMENDMENT]));
      if (amendment.executorId) throw cannotReplay(editedExecutor(amendment.executorId));
      const traced = latest.get(`${agentAround(node)?.row.id} ${amendment.toolCallId}`);
      if (traced) amend(traced, amendment, calls);
    } else if (row.category === "model") foreignPaths.push(outer);
    else if (row.category === "tool" && !row.parentId) throw cannotReplay("it ran a tool alone. Run the tool again.");
    paths.set(node, path);
  }
  return { traced: calls.sort((a, b) => a.startMs - b.startMs), foreignPaths };
}

export function withResult(call: RecordedCall, { result, arguments: args }: CallEdit): RecordedCall {
  const edited = { error: undefined, isEdited: true };
  if (call.kind === "tool") return { ...call, ...edited, arguments: args ?? call.arguments, result };
  return { ...call, ...edited, reply: [{ type: "text", content: toText(result) }], finishReason: "stop" };
}

/** Middleware may have put spans of its own in between. */
const agentAround = ({ parent }: SpanNode): SpanNode | undefined =>
  !parent || isOurAgent(parent) ? parent : agentAround(parent);

function amend(traced: TracedCall, { result, error }: Amendment, calls: TracedCall[]): void {
  const { call } = traced;
  if (error) traced.call = { ...call, error, isEdited: true };
  else if (result !== undefined) traced.call = withResult(call, { result });
  else {
    // Only the last try counts, also of what happened inside a tool.
    const inside = calls.slice(calls.indexOf(traced)).filter((other) => other.call.path.startsWith(`${call.path}/`));
    for (const earlier of [traced, ...(call.kind === "tool" ? inside : [])]) earlier.counts = false;
  }
}

/** A caller that sends `traceparent` may put several runs into one trace. */
function isAnotherRuns({ row, parent }: SpanNode, { attributes }: Span, run: Run): boolean {
  if (parent || !row.parentId) return false;
  const conversationId = textAt(attributes, "gen_ai.conversation.id") ?? run.conversationId;
  return (
    conversationId !== run.conversationId ||
    row.startMs < run.startedAt - 1 ||
    row.startMs > (run.haltedAt ?? Infinity) + 1
  );
}

/** A request usually begins with the messages of the one before it, which need not be parsed again. */
function readPrompt(span: Span, path: string, prompts: Prompts): SpanContent {
  const text = toText(span.attributes[INPUT]);
  const last = prompts.get(path);
  const known =
    last && text[last.prefix.length] === "," && text.slice(0, last.prefix.length) === last.prefix ? last : undefined;
  const attributes = known
    ? { ...span.attributes, [INPUT]: `[${text.slice(known.prefix.length + 1)}` }
    : span.attributes;
  const content = contentOf({ span: { ...span, attributes }, logs: [] });
  if (!content.inputMessages) return content;
  const messages = [...(known?.messages ?? []), ...content.inputMessages];
  prompts.set(path, { prefix: text.slice(0, -1), messages });
  return { ...content, inputMessages: messages };
}

/** With `contentOn`, messages may be in log records alone, where the instructions are the first of them. */
function fromLogs(store: Store, span: Span): SpanContent {
  const content = contentOf(store.traces.detail(span.traceId, span.spanId) ?? { span, logs: [] });
  const [first, ...rest] = content.inputMessages ?? [];
  if (first?.role !== "system") return content;
  return { ...content, instructions: toText(first.parts[0]?.content), inputMessages: rest };
}

const jsonAt = <T>({ attributes }: Span, key: string) => tryParse(textAt(attributes, key) ?? "") as T | undefined;

const errorOf = (span: Span) => jsonAt<RecordedError>(span, REPLAY_ATTRIBUTES.ERROR);

function resultOf({ attributes }: Span): Json | undefined {
  const text = textAt(attributes, "gen_ai.tool.call.result");
  const isText = attributes[REPLAY_ATTRIBUTES.RESULT_IS_TEXT];
  if (text === undefined || isText) return text;
  const parsed = isText === false ? tryParse(text) : asData(text);
  // The model must get the same text again, which a date, for one, would not give.
  return parsed !== undefined && toText(parsed) === text ? parsed : text;
}

function toolCall(path: string, span: Span): RecordedToolCall {
  const args = textAt(span.attributes, "gen_ai.tool.call.arguments");
  if (args === undefined) throw cannotReplay(NO_CONTENT);
  return {
    kind: "tool",
    path,
    arguments: tryParse(args) ?? args,
    result: resultOf(span),
    error: errorOf(span),
  };
}

function modelCall(path: string, span: Span, content: SpanContent, agent: Span): RecordedModelCall {
  const { attributes } = span;
  if (!content.inputMessages) throw cannotReplay(NO_CONTENT);
  const tools =
    jsonAt<JsonObject[]>(span, "gen_ai.tool.definitions") ?? jsonAt<JsonObject[]>(agent, "gen_ai.tool.definitions");
  const providerData = jsonAt<Json[]>(span, REPLAY_ATTRIBUTES.PROVIDER_DATA) ?? [];
  const parts = content.outputMessages?.[0]?.parts ?? [];
  return {
    kind: "model",
    path,
    request: {
      model: `${attributes["gen_ai.provider.name"]}/${attributes["gen_ai.request.model"]}`,
      instructions: content.instructions,
      settings: collectSettings((name) => attributes[SETTING_ATTRIBUTES[name]]),
      tools: tools?.length ? tools.map(({ type, ...tool }) => tool) : undefined,
      outputSchema: jsonAt<JsonObject>(span, REPLAY_ATTRIBUTES.OUTPUT_SCHEMA),
      messages: content.inputMessages,
    },
    reply: parts.map((part, index) => (providerData[index] ? { ...part, providerData: providerData[index] } : part)),
    finishReason: (attributes["gen_ai.response.finish_reasons"] as string[] | undefined)?.[0],
    error: errorOf(span),
  };
}
