// What the debugger adds to a turn of the chat.
import { useQuery } from "@tanstack/react-query";
import { GitFork, History, Pencil, RefreshCw } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { type Message, textOf } from "../../../server/protocol/message.ts";
import type { Run, RunLog } from "../../../server/protocol/run.ts";
import type { RunView } from "../../../server/protocol/run-view.ts";
import { api } from "../../api/client.ts";
import { entityPath } from "../../state/url.ts";
import { IconButton } from "../../ui/button.tsx";
import { formatCount } from "../../ui/format.ts";
import { ActionDialog, RefusalDialog } from "./action-dialog.tsx";
import { rerun, useBranch } from "./actions.ts";
import { Field } from "./call-editor.tsx";
import { Differences } from "./differences.tsx";
import { StopCard } from "./stop-card.tsx";

interface TurnProps {
  run: Run;
  view: RunView;
}

const ORIGINS = { replay: ["Replay", History], fork: ["Fork", GitFork], rerun: ["Sent again", RefreshCw] } as const;
const LINK = "font-medium text-accent hover:underline";

/** Heads a run that was made from another. */
export function Lineage({ run: { origin = "fork", parentRunId = "", traceId }, view }: TurnProps) {
  const { data: parent } = useQuery({
    queryKey: ["parent", parentRunId],
    queryFn: async () => (await api.get<RunLog>(`/chat/runs/${encodeURIComponent(parentRunId)}`)).run,
  });
  const [label, Icon] = ORIGINS[origin];
  const replayed = view.debug?.replayedCalls;
  const edited = Object.keys(view.debug?.replay?.fork?.edit ?? {}).map((field) =>
    field === "texts" ? "messages" : field,
  );
  return (
    <div className="flex flex-wrap items-center gap-x-2.5 text-faint text-xs">
      <span className="flex items-center gap-1.5">
        <Icon />
        {label}
        {edited.length > 0 && ` · edited ${edited.join(", ")}`}
        {replayed ? ` · ${formatCount(replayed, "call")} from the recording` : ""}
      </span>
      <span className="flex-1 border-t" />
      {parent && (
        <Link
          href={entityPath(parent.entityId, { conversation: parent.conversationId, run: parent.id })}
          className={LINK}
        >
          Original
        </Link>
      )}
      {parent?.traceId && traceId && (
        <Link href={`/compare?a=${parent.traceId}&b=${traceId}`} className={LINK}>
          Compare
        </Link>
      )}
    </div>
  );
}

export function DebugCards({ run, view: { debug } }: TurnProps) {
  return (
    debug && (
      <>
        <Differences run={run} debug={debug} />
        {debug.stops.map((stop) => (
          <StopCard key={stop.id} runId={run.id} stop={stop} />
        ))}
      </>
    )
  );
}

/** Both leave this turn as it is, and go on in a conversation of their own. */
export function ResendButtons({ run, view: { input } }: TurnProps) {
  const [isEditing, setEditing] = useState(false);
  const branch = useBranch();
  if (input?.kind !== "messages") return null;
  return (
    <>
      <IconButton
        size="sm"
        icon={RefreshCw}
        label="Regenerate"
        disabled={branch.isPending}
        onClick={() => branch.mutate(() => rerun(run.id))}
      />
      <IconButton size="sm" icon={Pencil} label="Edit and resend" onClick={() => setEditing(true)} />
      <RefusalDialog title="It could not be sent again" state={branch} />
      {isEditing && <ResendDialog runId={run.id} messages={input.messages} onClose={() => setEditing(false)} />}
    </>
  );
}

function ResendDialog({ runId, messages, onClose }: { runId: string; messages: Message[]; onClose(): void }) {
  const last = messages[messages.length - 1];
  const [text, setText] = useState(textOf(last));
  const branch = useBranch();
  async function send(): Promise<Run> {
    const parts = [
      ...(text.trim() ? [{ type: "text" as const, text }] : []),
      ...last.parts.filter(({ type }) => type === "file"),
    ];
    if (parts.length === 0) throw new Error("Write a message first.");
    return rerun(runId, { kind: "messages", messages: messages.with(-1, { role: "user", parts }) });
  }
  return (
    <ActionDialog
      wide
      title="Edit and resend"
      submitLabel="Resend"
      state={branch}
      onSubmit={() => branch.mutate(send)}
      onClose={onClose}
    >
      <Field label="Your message" hint="The original conversation stays as it is" value={text} onChange={setText} />
    </ActionDialog>
  );
}
