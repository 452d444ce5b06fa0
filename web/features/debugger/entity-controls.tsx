// What the debugger adds to an entity's header.
import { History, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { create } from "zustand";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import type { Page, Run, RunLog } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { conversationPath } from "../../state/conversations.ts";
import { Button } from "../../ui/button.tsx";
import { RefusalDialog } from "./action-dialog.tsx";
import { replay, useBranch } from "./actions.ts";
import { BreakpointsButton } from "./breakpoints.tsx";

/** The run that is replayed whenever its entity's code changes. */
export const useReplayOnSave = create<{ runId?: string; entityId?: string }>(() => ({}));

/** Saving often must not fill the rail. A replay that spent tokens, or that the user went on from, is kept. */
async function discard({ id, conversationId }: Run): Promise<void> {
  const path = conversationPath(conversationId);
  const [{ run }] = (await api.get<Page<RunLog>>(`${path}/runs`, { limit: 1 })).items;
  if (run.id === id && !run.usage.outputTokens) await api.delete(path);
}

function ReplayOnSave({ entity: { codeVersion, status }, runId }: { entity: EntityDetail; runId: string }) {
  const branch = useBranch({ replace: true });
  const replayedVersion = useRef(codeVersion);
  const latest = useRef<Run>(undefined);
  const start = useEffectEvent(() =>
    branch.mutate(() => replay(runId), {
      onSuccess(run) {
        // It may have been deleted already.
        if (latest.current) discard(latest.current).catch(() => {});
        latest.current = run;
      },
    }),
  );
  useEffect(() => {
    if (status !== "ready" || codeVersion === replayedVersion.current) return;
    replayedVersion.current = codeVersion;
    start();
  }, [codeVersion, status]);

  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        icon={History}
        aria-label="Stop replaying on save"
        className="bg-selected text-accent!"
        onClick={() => useReplayOnSave.setState({}, true)}
      >
        <span className="@max-md:hidden">On save</span>
        <X />
      </Button>
      <RefusalDialog title="There is no way to replay this" state={branch} />
    </>
  );
}

export function EntityControls({ entity }: { entity: EntityDetail }) {
  const { runId, entityId } = useReplayOnSave();
  if (entity.info?.framework) return null;
  return (
    <>
      {runId && entityId === entity.id && <ReplayOnSave key={runId} entity={entity} runId={runId} />}
      <BreakpointsButton entity={entity} />
    </>
  );
}
