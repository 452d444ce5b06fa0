import { useMutation } from "@tanstack/react-query";
import { GitFork, MessageSquare, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ConversationListing, Run } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { conversationPath, useConversations } from "../../state/conversations.ts";
import { queryClient } from "../../state/query-client.ts";
import { entityPath, goTo } from "../../state/url.ts";
import { isHeld, useRun } from "../../state/use-run.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { ConfirmDelete } from "../../ui/confirm-delete.tsx";
import { formatAge } from "../../ui/format.ts";
import { RunStatusIcon } from "../../ui/run-status.tsx";
import { useNow } from "../../ui/use-now.ts";
import { RailLink } from "./rail-link.tsx";

const titleOf = ({ title }: ConversationListing) => title || "Untitled";

export function ConversationList({ entityId, currentId }: { entityId: string; currentId?: string }) {
  const { data: conversations, hasNextPage, fetchNextPage } = useConversations(entityId);
  const [doomed, setDoomed] = useState<ConversationListing>();
  const now = useNow(30_000);
  if (!conversations?.length) return null;

  function onDeleted() {
    if (doomed?.id === currentId) goTo(entityPath(entityId), { replace: true });
    setDoomed(undefined);
  }

  return (
    <div className="mt-px mb-1 ml-3.5 border-l pl-1">
      <ul aria-label="Conversations" className="flex flex-col gap-px">
        {conversations.map((conversation) => {
          const { id, lastRun, updatedAt } = conversation;
          return (
            <li key={id} className="group relative">
              <RailLink
                href={entityPath(entityId, { conversation: id })}
                isCurrent={id === currentId}
                title={titleOf(conversation)}
                className="pointer-coarse:pr-9"
              >
                {lastRun ? (
                  <LastRunIcon run={lastRun} isOpen={id === currentId} />
                ) : (
                  <MessageSquare className="text-faint" />
                )}
                <span className="flex-1 truncate">{titleOf(conversation)}</span>
                {conversation.branchOf && (
                  <GitFork role="img" aria-label="Made from another run" className="size-3 text-faint" />
                )}
                <span className="text-2xs text-faint tabular-nums pointer-fine:group-hover:invisible pointer-fine:group-has-[button:focus-visible]:invisible">
                  {formatAge(updatedAt, now)}
                </span>
              </RailLink>
              <IconButton
                size="sm"
                icon={Trash2}
                label="Delete conversation"
                onClick={() => setDoomed(conversation)}
                className="absolute inset-y-0 right-0.5 my-auto opacity-0 focus-visible:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100"
              />
            </li>
          );
        })}
      </ul>
      {hasNextPage && (
        <Button variant="ghost" size="sm" className="mt-px" onClick={() => fetchNextPage()}>
          Show older
        </Button>
      )}
      {doomed && <DeleteDialog conversation={doomed} onDeleted={onDeleted} onClose={() => setDoomed(undefined)} />}
    </div>
  );
}

/** Only a run's log tells of a breakpoint, and only the open conversation's is at hand. */
function LastRunIcon({ run, isOpen }: { run: Run; isOpen: boolean }) {
  const { view } = useRun(isOpen && run.status === "running" ? run.id : undefined);
  return <RunStatusIcon status={isHeld(view) ? "held" : run.status} hadErrors={run.hadErrors} />;
}

interface DeleteDialogProps {
  conversation: ConversationListing;
  onDeleted: () => void;
  onClose: () => void;
}

function DeleteDialog({ conversation, onDeleted, onClose }: DeleteDialogProps) {
  const remove = useMutation({
    mutationFn: () => api.delete(conversationPath(conversation.id)),
    onSuccess() {
      onDeleted();
      queryClient.removeQueries({ queryKey: ["runs", conversation.id] });
      queryClient.invalidateQueries({ queryKey: ["conversations"] });
    },
  });
  return (
    <ConfirmDelete mutation={remove} title="Delete this conversation?" onClose={onClose}>
      <p className="wrap-anywhere text-muted">“{titleOf(conversation)}” and all its runs will be gone for good.</p>
    </ConfirmDelete>
  );
}
