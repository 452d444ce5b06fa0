import fc from "fast-check";
import { expect, test } from "vitest";
import { contentOf } from "../content.ts";
import { definitionOf } from "../definition.ts";
import { toRow } from "../row.ts";

const origin = { resource: {}, scope: { name: "" } };
const spanOf = (attributes, { name = "span", events = [] } = {}) => ({
  traceId: "t",
  spanId: "s",
  name,
  kind: 1,
  startNs: "1000000",
  endNs: "9000000",
  attributes,
  links: [],
  origin,
  events: events.map(([name, attributes]) => ({ name, attributes, timeNs: "1" })),
});
const prefixed = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${prefix}.${key}`, value]));
const json = JSON.stringify;

const ASK = "東京は? 🌧";
const TRANSCRIPT = {
  inputMessages: [
    { role: "user", parts: [{ type: "text", content: ASK }] },
    { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "look", arguments: { city: "Tokyo" } }] },
    { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "wet" }] },
  ],
  outputMessages: [{ role: "assistant", parts: [{ type: "text", content: "Rain." }] }],
};
const ARGUMENTS = json({ city: "Tokyo" });
const CALLS = [{ id: "c1", type: "function", function: { name: "look", arguments: ARGUMENTS } }];
const OPENAI = [
  { role: "user", content: ASK },
  { role: "assistant", content: null, tool_calls: CALLS },
  { role: "tool", tool_call_id: "c1", content: "wet" },
];
const NOTES = [
  ["gen_ai.user.message", { content: ASK }],
  ["gen_ai.assistant.message", { tool_calls: CALLS }],
  ["gen_ai.tool.message", { id: "c1", content: "wet" }],
  ["gen_ai.choice", { index: 0, message: { content: "Rain." } }],
];
const STRUCTURED = {
  "gen_ai.input.messages": TRANSCRIPT.inputMessages,
  "gen_ai.output.messages": TRANSCRIPT.outputMessages,
};
const OLDER = prefixed("gen_ai", {
  system: "openai",
  "request.model": "m",
  "usage.prompt_tokens": 7,
  "usage.completion_tokens": 2,
});
const logOf = (eventName, body, index, attributes = {}) => ({ eventName, body, attributes, timeNs: String(8 + index) });

const CHATS = {
  "structured attributes": [{ ...OLDER, "gen_ai.operation.name": "generate_content", ...STRUCTURED }],
  "a details record": [OLDER, [], [logOf("gen_ai.client.inference.operation.details", null, 0, STRUCTURED)]],
  "log records": [OLDER, [], NOTES.map(([name, body], index) => logOf(name, body, index)).reverse()],
  "span events": [
    OLDER,
    NOTES.map(([name, body]) => [
      name,
      Object.fromEntries(
        Object.entries(body).map(([key, value]) => [key, typeof value === "object" ? json(value) : value]),
      ),
    ]),
  ],
  "the oldest events": [
    OLDER,
    [
      ["gen_ai.content.prompt", { "gen_ai.prompt": json(OPENAI) }],
      ["gen_ai.content.completion", { "gen_ai.completion": "Rain." }],
    ],
  ],
  OpenLLMetry: [
    {
      ...OLDER,
      "llm.request.type": "chat",
      ...prefixed("gen_ai.prompt.10", OPENAI[2]),
      ...prefixed("gen_ai.prompt.0", OPENAI[0]),
      ...prefixed("gen_ai.prompt.2", {
        role: "assistant",
        ...prefixed("tool_calls.0", { id: "c1", name: "look", arguments: ARGUMENTS }),
      }),
      ...prefixed("gen_ai.completion.0", { role: "assistant", content: "Rain." }),
    },
  ],
  OpenInference: [
    {
      "openinference.span.kind": "LLM",
      ...prefixed("llm", { model_name: "m", system: "openai", "token_count.prompt": 7, "token_count.completion": 2 }),
      ...prefixed("llm.input_messages.10.message", OPENAI[2]),
      ...prefixed("llm.input_messages.0.message", { role: "user", "contents.0.message_content.text": ASK }),
      ...prefixed("llm.input_messages.2.message", {
        role: "assistant",
        ...prefixed("tool_calls.0.tool_call", { id: "c1", "function.name": "look", "function.arguments": ARGUMENTS }),
      }),
      ...prefixed("llm.output_messages.0.message", { role: "assistant", content: "Rain." }),
    },
  ],
  "the AI SDK": [
    prefixed("ai", {
      operationId: "ai.generateText.doGenerate",
      "model.id": "m",
      "model.provider": "openai.chat",
      "usage.promptTokens": 7,
      "usage.completionTokens": 2,
      "response.text": "Rain.",
      "prompt.messages": json([
        { role: "user", content: [{ type: "text", text: ASK }] },
        {
          role: "assistant",
          content: [{ type: "tool-call", toolCallId: "c1", toolName: "look", input: { city: "Tokyo" } }],
        },
        { role: "tool", content: [{ type: "tool-result", toolCallId: "c1", output: { type: "text", value: "wet" } }] },
      ]),
    }),
  ],
};

test.each(Object.keys(CHATS))("one chat reads the same from %s", (dialect) => {
  const [attributes, events, logs = []] = CHATS[dialect];
  const span = spanOf(attributes, { events });
  expect(toRow(span)).toMatchObject({
    category: "model",
    model: "m",
    provider: "openai",
    usage: { inputTokens: 7, outputTokens: 2 },
  });
  expect(contentOf({ span, logs })).toEqual({ ...TRANSCRIPT, unreadable: [] });
});

test.each([
  prefixed("ai", {
    operationId: "ai.toolCall",
    "toolCall.name": "look",
    "toolCall.args": ARGUMENTS,
    "toolCall.result": '"wet"',
  }),
  { "openinference.span.kind": "TOOL", "tool.name": "look", "input.value": ARGUMENTS, "output.value": "wet" },
  prefixed("traceloop", {
    "span.kind": "tool",
    "entity.name": "look",
    "entity.input": ARGUMENTS,
    "entity.output": '"wet"',
  }),
])("a tool call reads the same in dialect %#", (attributes) => {
  expect(toRow(spanOf(attributes))).toMatchObject({ category: "tool", subject: "look", usage: undefined });
  expect(contentOf({ span: spanOf(attributes), logs: [] })).toMatchObject({ input: { city: "Tokyo" }, output: "wet" });
});

test("messages that were cut short are kept as they came", () => {
  const raw = json(TRANSCRIPT.inputMessages).slice(0, 40);
  expect(contentOf({ span: spanOf({ "gen_ai.input.messages": raw }), logs: [] })).toEqual({
    unreadable: [{ key: "gen_ai.input.messages", raw }],
  });
});

test(".NET's workflows read as Python's", () => {
  expect(toRow(spanOf({}, { name: "workflow_invoke" })).category).toBe("workflow");
  expect(toRow(spanOf({ "edge_group.type": "FanInEdgeRunner" })).tags).toEqual({ "edge_group.type": "FanInEdgeGroup" });
  const join = { kind: 2, connection: { sourceIds: ["b", "c"], sinkIds: ["d"] } };
  const definition = {
    startExecutorId: "a",
    executors: { a: { executorType: { typeName: "Shop.Steps.Split`1[[System.String, System.Private.CoreLib]]" } } },
    edges: {
      a: [{ kind: "FanOut", connection: { sourceIds: ["a"], sinkIds: ["b", "c"] } }],
      b: [join],
      c: [join],
      d: [{ kind: 0, hasCondition: true, connection: { sourceIds: ["d"], sinkIds: ["a"] } }],
    },
    outputExecutorIds: ["d"],
  };
  expect(definitionOf({ "workflow.id": "a", "workflow.definition": json(definition) })).toMatchObject({
    start_executor_id: "a",
    executors: { a: { id: "a", type: "Split" } },
    edge_groups: [
      { type: "FanOutEdgeGroup", edges: [{ target_id: "b" }, { target_id: "c" }] },
      { type: "FanInEdgeGroup", edges: [{ source_id: "b" }, { source_id: "c" }] },
      { type: "SingleEdgeGroup", edges: [{ condition_name: "condition" }] },
    ],
    output_executors: ["d"],
  });
});

test("any value under any known key still gives a row, a transcript and a definition", () => {
  const chats = Object.values(CHATS).map(([attributes]) => attributes);
  const keys = [
    ...chats.flatMap(Object.keys),
    "ai.prompt",
    "ai.response.toolCalls",
    "gen_ai.prompt",
    "gen_ai.system_instructions",
    "workflow.definition",
  ];
  const field = fc.constantFrom(
    ..."role parts content type tool_calls function message messages output executors edges edge_groups cases connection start_executor_id startExecutorId".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, true, "", "tool", "text", "file", "tool-call", "tool-result"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(field, tie("value"), { maxKeys: 5 }),
    ),
  }));
  const changes = fc.dictionary(fc.constantFrom(...keys), fc.oneof(value, value.map(json)));
  fc.assert(
    fc.property(fc.constantFrom(...chats), changes, value, (chat, changed, body) => {
      const span = spanOf({ ...chat, ...changed });
      expect(typeof (toRow(span).model ?? "")).toBe("string");
      const { inputMessages = [], outputMessages = [] } = contentOf({
        span,
        logs: NOTES.map(([name], i) => logOf(name, body, i)),
      });
      for (const { role, parts } of [...inputMessages, ...outputMessages])
        expect([typeof role, parts.every((part) => typeof part === "object" && part)]).toEqual(["string", true]);
      expect(Array.isArray(definitionOf({ "workflow.definition": body })?.edge_groups ?? [])).toBe(true);
    }),
    { seed: 4, numRuns: 500 },
  );
});
