import { expect, test } from "vitest";
import { row } from "../testing/rows.ts";
import { findingsOf } from "./findings.ts";
import { buildTree } from "./tree.ts";

const found = (...rows) => findingsOf(buildTree(rows)).map(({ node, text }) => `${node.row.id}: ${text}`);
const call = (id, inputHash, error?) => row(id, 0, 1, { category: "tool", subject: "search", inputHash, error });
const edge = (id, message, status, tags = {}) =>
  row(id, 0, 1, {
    category: "routing",
    links: [{ traceId: "t", spanId: message }],
    tags: { "edge_group.delivery_status": status, "message.source_id": "parse", "edge_group.id": id, ...tags },
  });

test("the same call twice is a finding, but not other arguments or one retry", () => {
  expect(found(call("a", 1), call("b", 2), call("c", 1))).toEqual([
    "c: search was called 2 times with the same arguments",
  ]);
  expect(found(call("a", 1, "Error"), call("b", 1))).toEqual([]);
});

test("a limit and a cut-off answer are each named once", () => {
  const agent = row("a", 0, 9, { subject: "Scout", finishReason: "length", tags: { "devui.limit": "maxToolCalls" } });
  const cut = (id) => row(id, 0, 1, { category: "model", finishReason: "length" });
  expect(findingsOf(buildTree([agent, cut("a/1"), cut("a/2")]))).toMatchObject([
    { text: expect.stringContaining("Scout hit its maxToolCalls limit"), count: 1 },
    { text: expect.stringContaining("cut off"), count: 2 },
  ]);
});

test("a message counts as dropped when no edge takes it, or when its type is refused", () => {
  expect(found(edge("a", "m", "dropped condition false"), edge("b", "m", "delivered"))).toEqual([]);
  expect(found(edge("a", "m", "dropped condition false"), edge("b", "other", "delivered"))).toEqual([
    "a: A message from parse was dropped: no condition was true",
  ]);
  expect(found(edge("a", "m", "dropped type mismatch", { "devui.refused_by": ["sum"] }))).toEqual([
    "a: A message from parse was dropped: sum does not take its type",
  ]);
  expect(found(edge("a", "m", "dropped type mismatch"), edge("b", "m", "delivered"))).toEqual([
    "a: A message from parse was dropped on one edge: its target does not take its type",
  ]);
});

test("a fan-in has not failed to fill until the run is over", () => {
  const group = { "edge_group.id": "join", "devui.awaited_sources": ["slow"], "devui.awaited_count": 1 };
  const buffered = edge("r/a", "m", "buffered", group);
  expect(found(row("r", 0, undefined), buffered)).toEqual([]);
  expect(found(row("r", 0, 2), buffered)).toEqual(["r/a: A fan-in never filled: nothing came from slow"]);
  expect(found(row("r", 0, 2), buffered, edge("r/b", "n", "delivered", group))).toEqual([]);
});
