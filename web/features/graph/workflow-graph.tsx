import { Workflow } from "lucide-react";
import type { JsonObject } from "../../../server/protocol/json.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { EmptyState } from "../../ui/empty-state.tsx";

/** Fills its parent. `run` is the selected run, absent before the first. */
export function WorkflowGraph({ definition }: { definition: JsonObject; run?: Run }) {
  return <EmptyState icon={Workflow} title={String(definition.name ?? "Workflow")} />;
}
