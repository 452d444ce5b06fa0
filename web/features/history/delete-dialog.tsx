import { useMutation } from "@tanstack/react-query";
import type { TraceListing } from "../../../server/trace/history.ts";
import { api, isNotFound } from "../../api/client.ts";
import { queryClient } from "../../state/query-client.ts";
import { ConfirmDelete } from "../../ui/confirm-delete.tsx";
import { formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { titleOf } from "./trace-row.tsx";

interface DeleteDialogProps {
  traces: TraceListing[];
  onDeleted(): void;
  onClose(): void;
}

export function DeleteDialog({ traces, onDeleted, onClose }: DeleteDialogProps) {
  const remove = useMutation({
    async mutationFn() {
      for (const { traceId } of traces) {
        await api.delete(`/api/traces/${traceId}`).catch((error) => {
          if (!isNotFound(error)) throw error;
        });
      }
    },
    onSuccess() {
      queryClient.resetQueries({ queryKey: ["runs"] });
      onDeleted();
    },
  });
  const isOne = traces.length === 1;
  const pinnedCount = traces.filter(({ pinned }) => pinned).length;
  return (
    <ConfirmDelete
      mutation={remove}
      title={isOne ? "Delete this trace?" : `Delete ${formatCount(traces.length, "trace")}?`}
      onClose={onClose}
    >
      <p className="wrap-anywhere text-muted">
        {isOne ? `“${titleOf(traces[0])}” and its` : "They and their"} prompts, results and logs will be gone for good.
        {traces.some(({ runId }) => runId) &&
          " A run also leaves its conversation, though the prompts of later turns still quote it."}
      </p>
      {pinnedCount > 0 && <Notice tone="warning">This includes {formatCount(pinnedCount, "pinned trace")}.</Notice>}
    </ConfirmDelete>
  );
}
