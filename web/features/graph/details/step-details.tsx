import { keepPreviousData, skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { GitBranch, Pencil } from "lucide-react";
import { useState } from "react";
import type {
  CheckpointDetail,
  CheckpointSummary,
  ForkRun,
  QueuedMessage,
} from "../../../../server/protocol/checkpoint.ts";
import type { Run } from "../../../../server/protocol/run.ts";
import { INTERNAL_SOURCE } from "../../../../server/protocol/workflow.ts";
import { listNames } from "../../../../server/trace/graph/explain.ts";
import { api } from "../../../api/client.ts";
import { addRun } from "../../../state/conversations.ts";
import { entityPath, goTo } from "../../../state/url.ts";
import { Button } from "../../../ui/button.tsx";
import { JsonView, ValueView } from "../../../ui/code-view.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Disclosure } from "../../../ui/disclosure.tsx";
import { formatNumber } from "../../../ui/format.ts";
import { Notice } from "../../../ui/notice.tsx";
import { runPath } from "../../debugger/actions.ts";
import { LazySchemaForm } from "../../forms/lazy-schema-form.tsx";
import { Paged } from "../../inspector/paged.tsx";
import { Section } from "../../inspector/section.tsx";
import { usePaced } from "../use-paced.ts";
import { Sheet, usePager } from "./sheet.tsx";

const ANY_JSON = {};
/** Of a longer list of messages, each is folded. */
const UNFOLDED = 3;

/** The checkpoint after a superstep, from which a new run can start. */
export function StepDetails({ run, step: scrubbed, onClose }: { run: Run; step: number; onClose(): void }) {
  const step = usePaced(scrubbed, 120);
  const isTaken = ({ superstep }: CheckpointSummary) => superstep === step;
  const list = useQuery({
    queryKey: ["checkpoints", run.id, run.status, run.haltedAt],
    queryFn: async () =>
      (await api.get<{ checkpoints: CheckpointSummary[] }>(`${runPath(run.id)}/checkpoints`)).checkpoints,
    refetchInterval: ({ state }) => run.status === "running" && !state.data?.some(isTaken) && 500,
  });
  // Answers add a second checkpoint to their superstep.
  const [summary, pager] = usePager(list.data?.filter(isTaken) ?? [], "checkpoint");
  const detail = useQuery({
    queryKey: ["checkpoint", run.id, summary?.id],
    queryFn: summary ? () => api.get<CheckpointDetail>(`${runPath(run.id)}/checkpoints/${summary.id}`) : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 10_000,
  });
  const checkpoint = summary && detail.data;

  async function fork(edits?: ForkRun["edits"]): Promise<void> {
    const forked = await api.post<Run>(`${runPath(run.id)}/fork`, { checkpointId: checkpoint?.id, edits });
    addRun(forked);
    goTo(entityPath(forked.entityId, { conversation: forked.conversationId }));
  }
  const rerun = useMutation({ mutationFn: () => fork() });
  const error = list.error ?? detail.error ?? rerun.error;
  const canGoOn = checkpoint && checkpoint.messages.length + checkpoint.requests.length > 0;
  const tools = (
    <>
      {pager}
      {canGoOn && (
        <Button
          size="sm"
          icon={GitBranch}
          disabled={rerun.isPending || detail.isPlaceholderData}
          onClick={() => rerun.mutate()}
        >
          Run again from here
        </Button>
      )}
    </>
  );
  const title = <span className="truncate">{step ? `After superstep ${formatNumber(step)}` : "At the start"}</span>;
  return (
    <Sheet label="Superstep details" title={title} tools={tools} onClose={onClose}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {checkpoint && <CheckpointView key={checkpoint.id} checkpoint={checkpoint} fork={fork} />}
      {list.data && !summary && (
        <p className="text-muted">
          {step < (list.data[0]?.superstep ?? 0)
            ? "This run is a fork that starts later. The run it came from has this superstep."
            : "This superstep has not finished, so it has no checkpoint. Go back one to run it again."}
        </p>
      )}
    </Sheet>
  );
}

function senderOf({ sourceId, targetId, requestId }: QueuedMessage): string {
  if (sourceId.startsWith(INTERNAL_SOURCE))
    return `${requestId ? "Answer" : "Input"} for ${sourceId.slice(INTERNAL_SOURCE.length)}`;
  return targetId ? `From ${sourceId} to ${targetId}` : `From ${sourceId}`;
}

interface CheckpointViewProps {
  checkpoint: CheckpointDetail;
  fork(edits: ForkRun["edits"]): Promise<void>;
}

function CheckpointView({
  checkpoint: { messages, buffered, requests, state, executorState },
  fork,
}: CheckpointViewProps) {
  const [editing, setEditing] = useState<number>();
  return (
    <>
      <Section title="Queued for the next superstep">
        {messages.length === 0 && <p className="text-muted">No messages.</p>}
        <Messages messages={messages} onEdit={setEditing} />
      </Section>
      {buffered.length > 0 && (
        <Section title="Held at a fan-in">
          <Messages messages={buffered} />
        </Section>
      )}
      {requests.length > 0 && (
        <Section title="Open questions">
          <p className="text-muted">From {listNames(requests.map(({ executorId = "" }) => executorId))}.</p>
        </Section>
      )}
      <Section title="Shared state">
        {Object.keys(state).length > 0 ? <JsonView value={state} /> : <p className="text-muted">Empty.</p>}
      </Section>
      {Object.entries(executorState).map(([id, own]) => (
        <Disclosure key={id} summary={`State of ${id}`}>
          <JsonView value={own} />
        </Disclosure>
      ))}
      {editing !== undefined && (
        <Dialog wide title="Run again with another message" onClose={() => setEditing(undefined)}>
          <p className="text-muted">
            {senderOf(messages[editing])}. A new run starts from here, and this one stays as it is.
          </p>
          <LazySchemaForm
            schema={ANY_JSON}
            label="Message"
            submitLabel="Run again from here"
            initialValue={messages[editing].data}
            onSubmit={(data) => fork([{ index: editing, data }])}
          />
        </Dialog>
      )}
    </>
  );
}

function Messages({ messages, onEdit }: { messages: QueuedMessage[]; onEdit?(index: number): void }) {
  return (
    <Paged items={messages}>
      {(message, index) => (
        <div key={index} className="relative">
          <Disclosure
            summary={<span className="truncate pr-16 text-muted">{senderOf(message)}</span>}
            defaultOpen={messages.length <= UNFOLDED}
          >
            <ValueView value={message.data} className="max-h-40 rounded-md border bg-sunken" />
          </Disclosure>
          {onEdit && (
            <Button
              size="sm"
              variant="ghost"
              icon={Pencil}
              className="absolute top-0 right-0"
              onClick={() => onEdit(index)}
            >
              Edit
            </Button>
          )}
        </div>
      )}
    </Paged>
  );
}
