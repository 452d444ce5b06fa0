import { DEVUI } from "../../protocol/workflow.ts";
import type { SpanRow } from "../row.ts";
import type { SpanNode, SpanTree } from "../tree.ts";

const isExecution = ({ category, name, tags }: SpanRow): boolean =>
  category === "workflow" && name !== "workflow.build" && tags?.["workflow.id"] !== undefined;

/** The session span of each workflow in a trace, or its run span where it has no session. Sub-workflows are not listed. */
export function executionsIn({ nodes }: SpanTree): SpanNode[] {
  return nodes.filter(({ row, parent }) => {
    if (!isExecution(row) || row.tags?.[DEVUI.WORKFLOW_PATH]) return false;
    return !parent || !(isExecution(parent.row) || parent.row.tags?.["executor.type"] === "WorkflowExecutor");
  });
}
