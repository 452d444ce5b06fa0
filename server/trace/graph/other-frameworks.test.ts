import { expect, test } from "vitest";
import { readRequest } from "../../otlp/wire/read.ts";
import { capture, hexId, jsonSpan, traceRequest } from "../../testing/otlp.ts";
import { definitionOf } from "../definition.ts";
import { toRow } from "../row.ts";
import { buildTree } from "../tree.ts";
import { remarksOn } from "./endings.ts";
import { executionsIn } from "./executions.ts";
import { explainDelivery } from "./explain.ts";
import { activityFromSpans } from "./from-spans.ts";
import { shapeOf } from "./shape.ts";
import { stateOf } from "./state.ts";

/** Each execution in an OTLP request: its nodes as `status@supersteps`, and its edges as `outcome@superstep: why`. */
function graphsOf(request, step?) {
  const { spans } = readRequest("traces", request);
  const shape = shapeOf(spans.map(({ attributes }) => definitionOf(attributes)).find(Boolean));
  return executionsIn(buildTree(spans.map(toRow))).map((execution) => {
    const state = stateOf(shape, activityFromSpans(shape, [execution]), { step });
    const nodes = [...state.nodes].map(([id, { status, visits }]) => [
      id,
      [status, ...visits.map(({ step }) => step)].join("@"),
    ]);
    const edges = shape.edges.flatMap((edge) => {
      const { outcome, deliveries } = state.edges.get(edge.key);
      const why = (delivery) => `${outcome}@${delivery.step}: ${explainDelivery(edge, delivery, state).summary}`;
      return deliveries.map((delivery) => [`${edge.from.path}>${edge.to.path}`, why(delivery)]);
    });
    return { ...Object.fromEntries([...nodes, ...edges]), remarks: remarksOn(execution, state) };
  });
}

const python = (name, step?) => graphsOf(JSON.parse(String(capture(`workflow-${name}.traces.json`))), step);
const starting = (text) => expect.stringMatching(`^${text}`);

test("Python: a fan-out's targets and every superstep are worked out from links", () => {
  expect(python("fan")).toMatchObject([
    {
      start: "completed@1",
      worker_c: "completed@2",
      join: "completed@3",
      "start>worker_a": starting("delivered@2"),
      "start>worker_c": starting("delivered@2"),
      "worker_a>join": starting("delivered@3: It waited"),
      "worker_c>join": starting("delivered@3: It completed the fan-in"),
      remarks: [],
    },
  ]);
  expect(python("fan", 1)).toMatchObject([{ start: "completed@1", worker_a: "idle" }]);
});

test.each([
  ["conditional", { "classify>spam": "dropped@2: The condition was false.", "classify>inbox": starting("delivered") }],
  ["target-mismatch", { "source>left": "dropped@2: It was addressed to “right”, not to “left”.", left: "idle" }],
  ["type-mismatch", { "source>wants_int": "dropped@2: “wants_int” does not take a message of this type." }],
  ["edge-exception", { source: "completed@1", "source>output": starting("failed@2: The condition threw ValueError") }],
  ["executor-error", { boom: "failed@2", "start>boom": starting("delivered@2") }],
])("Python: %s", (name, expected) => {
  expect(python(name)).toMatchObject([expected]);
});

test("Python: the cycles before and after an answer are separate executions", () => {
  expect(python("request-info")).toMatchObject([
    { draft: "completed@1", review: "completed@2", publish: "idle" },
    { draft: "idle", review: "completed@1", publish: "completed@2" },
  ]);
});

// Written after .NET's conventions, not recorded: its edge spans have no links and no group ids.
test(".NET: edges are found by their type and ends", () => {
  const connect = (kind, sourceIds, sinkIds) => ({ kind, connection: { sourceIds, sinkIds } });
  const fanIn = connect("FanIn", ["b", "c"], ["d"]);
  const edges = { a: [connect("FanOut", ["a"], ["b", "c"])], b: [fanIn], c: [fanIn] };
  const definition = JSON.stringify({ startExecutorId: "a", executors: {}, edges });
  const span = (id, name, attributes, parent?, link?) =>
    jsonSpan(1, id, attributes, {
      name,
      startTimeUnixNano: `17000000000000${id}000`,
      parentSpanId: parent && hexId(parent),
      links: link ? [{ traceId: hexId(1, 32), spanId: hexId(link) }] : [],
    });
  const edge = (id, type, status, ends) =>
    span(id, "edge_group.process", { "edge_group.type": type, "edge_group.delivery_status": status, ...ends }, 11);
  const request = traceRequest([
    span(10, "workflow.build", { "workflow.id": "a", "workflow.definition": definition }),
    span(11, "workflow_invoke", { "workflow.id": "a" }),
    span(12, "executor.process a", { "executor.id": "a" }, 11),
    span(13, "message.send", {}, 12),
    edge(14, "FanOutEdgeRunner", "delivered", { "message.source_id": "a" }),
    span(15, "executor.process c", { "executor.id": "c" }, 11, 13),
    span(16, "message.send", {}, 15),
    edge(17, "FanInEdgeRunner", "buffered", { "message.target_id": "d" }),
  ]);
  expect(graphsOf(request)).toMatchObject([
    {
      "a>b": starting("dropped@2: No span shows “b” taking it"),
      "a>c": starting("delivered@2"),
      "c>d": starting("buffered@3"),
      d: "gathering",
      remarks: ["The run halted while the fan-in to “d” was waiting for “b”."],
    },
  ]);
});
