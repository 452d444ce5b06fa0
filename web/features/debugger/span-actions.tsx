// What the debugger adds to the inspector.
import { useQuery } from "@tanstack/react-query";
import { CircleDot, GitFork } from "lucide-react";
import { useState } from "react";
import { type Breakpoint, type CallDetail, DEBUG_TAGS } from "../../../server/protocol/debug.ts";
import { DEVUI, PATH_SEPARATOR } from "../../../server/protocol/workflow.ts";
import { isOurCall } from "../../../server/trace/replayable.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { api } from "../../api/client.ts";
import { useRun } from "../../state/use-run.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Loading } from "../../ui/spinner.tsx";
import { Section } from "../inspector/section.tsx";
import type { SpanActionProps } from "../inspector/span-actions.tsx";
import { ActionDialog, RefusalDialog } from "./action-dialog.tsx";
import { fork, runPath, useBranch } from "./actions.ts";
import { useBreakpoints } from "./breakpoints.tsx";
import { type Draft, editOf } from "./call-draft.ts";
import { InputEditor, ResultEditor } from "./call-editor.tsx";
import { Changes } from "./differences.tsx";
import { useCanReplay, useIsOurs } from "./use-is-ours.ts";

export function ForkButton({ trace, node }: SpanActionProps) {
  const { run } = trace;
  const [isOpen, setOpen] = useState(false);
  if (!useCanReplay(trace) || !run || !isOurCall(node)) return null;
  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        icon={GitFork}
        disabled={run.status === "running"}
        onClick={() => setOpen(true)}
      >
        Fork
      </Button>
      {isOpen && <ForkDialog runId={run.id} spanId={node.row.id} onClose={() => setOpen(false)} />}
    </>
  );
}

function ForkDialog({ runId, spanId, onClose }: { runId: string; spanId: string; onClose(): void }) {
  const { data: call, error } = useQuery({
    queryKey: ["call", runId, spanId],
    queryFn: () => api.get<CallDetail>(`${runPath(runId)}/calls/${spanId}`),
  });
  const [draft, setDraft] = useState<Draft>({});
  const branch = useBranch();
  if (error) return <RefusalDialog title="There is no way to fork here" state={{ error, reset: onClose }} />;
  if (!call) {
    return (
      <Dialog title="Fork" wide onClose={onClose}>
        <Loading />
      </Dialog>
    );
  }
  const editor = { call, draft, onChange: setDraft };
  return (
    <ActionDialog
      wide
      title={`Fork at ${call.kind === "tool" ? call.name : `a model call of ${call.name}`}`}
      submitLabel="Fork and run"
      state={branch}
      onClose={onClose}
      onSubmit={() => branch.mutate(async () => fork(runId, spanId, editOf(call, draft)), { onSuccess: onClose })}
    >
      <p className="text-muted">What came before is replayed. From this call on, the new run is live.</p>
      <InputEditor {...editor} />
      <ResultEditor {...editor} hint={`Edit it to answer in place of the ${call.kind}`} />
    </ActionDialog>
  );
}

function breakpointAt(node: SpanNode): Breakpoint | undefined {
  const { row, parent } = node;
  if (isOurCall(node)) {
    const isModel = row.category === "model";
    return { when: "before", kind: isModel ? "model" : "tool", name: (isModel ? parent?.row : row)?.subject };
  }
  const name = [row.tags?.[DEVUI.WORKFLOW_PATH], row.subject].filter(Boolean).join(PATH_SEPARATOR);
  return row.category === "executor" ? { when: "before", kind: "executor", name } : undefined;
}

export function BreakpointButton({ trace, node }: SpanActionProps) {
  const { has, toggle } = useBreakpoints(trace.run?.entityId);
  const point = breakpointAt(node);
  if (!useIsOurs(trace) || !point) return null;
  return (
    <IconButton
      size="sm"
      icon={CircleDot}
      label="Stop here in later runs"
      aria-pressed={has(point)}
      onClick={() => toggle(point)}
    />
  );
}

export function SpanDifference({ trace: { run }, node: { row } }: SpanActionProps) {
  const id = row.tags?.[DEBUG_TAGS.DIFFERS];
  const difference = useRun(id ? run?.id : undefined).view.debug?.differences.find((entry) => entry.id === id);
  return (
    difference && (
      <Section title="Differs from the recording">
        <Changes difference={difference} />
      </Section>
    )
  );
}
