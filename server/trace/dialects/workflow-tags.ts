// Where Agent Framework's workflow spans, in Python and .NET, differ from ours.
import type { Json } from "../../protocol/json.ts";
import { shortTypeName } from "../definition.ts";
import type { Attributes } from "../span.ts";

const GROUP_TYPES = new Map<Json, string>([
  ["DirectEdgeRunner", "SingleEdgeGroup"],
  ["FanOutEdgeRunner", "FanOutEdgeGroup"],
  ["FanInEdgeRunner", "FanInEdgeGroup"],
  ["ResponseEdgeRunner", "InternalEdgeGroup"],
]);

/** Rewrites a row's tags in place. */
export function normaliseWorkflowTags(tags: Attributes): void {
  const type = GROUP_TYPES.get(tags["edge_group.type"]);
  if (type) tags["edge_group.type"] = type;
  if (tags["edge_group.delivery_status"] === "dropped condition evaluated to false")
    tags["edge_group.delivery_status"] = "dropped condition false";
  const executorType = tags["executor.type"];
  if (typeof executorType === "string" && executorType.includes("."))
    tags["executor.type"] = shortTypeName(executorType);
}
