import { useMutation } from "@tanstack/react-query";
import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { chatQuestionOf } from "../../../server/protocol/chat-question.ts";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import { useRun } from "../../state/use-run.ts";
import { EntityIcon } from "../../ui/entity-icon.tsx";
import { questionForComposer } from "./chat-question.tsx";
import { Composer } from "./composer.tsx";
import { attach, type Draft, editDraft, inputOf } from "./draft.ts";
import { DropZone } from "./drop-zone.tsx";
import type { OpenConversation } from "./open-conversation.ts";
import { startRun } from "./run-actions.ts";
import { COLUMN, Thread } from "./thread.tsx";

interface ChatProps {
  entity: EntityDetail;
  conversation: OpenConversation;
  /** The page above has introduced the entity already. */
  isCompact?: boolean;
}

/** The page of an entity that takes messages. */
export function Chat({ entity, conversation, isCompact }: ChatProps) {
  const [latest] = conversation.logs;
  const question = questionForComposer(useRun(latest?.run.id, latest?.events).view);
  const send = useMutation({
    mutationFn: async (draft: Draft) =>
      startRun({ entityId: entity.id, conversationId: conversation.id, input: await inputOf(draft) }),
    onError: (_, unsent) =>
      editDraft(entity.id, ({ text, files }) => ({
        text: [unsent.text, text].filter(Boolean).join("\n"),
        files: [...unsent.files, ...files],
      })),
  });
  const starters = entity.info?.starters ?? [];

  return (
    <DropZone onFiles={(files) => attach(entity.id, files)}>
      {conversation.id ? (
        <Thread key={conversation.id} entity={entity} conversation={conversation} hasComposer />
      ) : (
        <Welcome entity={entity} isCompact={isCompact}>
          {starters.map((text) => (
            <button
              key={text}
              type="button"
              disabled={send.isPending}
              onClick={() => send.mutate({ text, files: [] })}
              className="group flex items-center justify-between gap-3 rounded-lg border bg-raised px-3 py-2 text-left text-muted shadow-card transition-colors hover:border-line-strong hover:text-fg pointer-coarse:py-3"
            >
              {text}
              <ArrowUpRight className="text-faint group-hover:text-accent" />
            </button>
          ))}
        </Welcome>
      )}
      <div className={`${COLUMN} pb-4`}>
        <Composer
          entity={entity}
          latest={latest?.run}
          question={question && chatQuestionOf(question)}
          isSending={send.isPending}
          error={send.error}
          onSend={send.mutate}
        />
      </div>
    </DropZone>
  );
}

function Welcome({ entity, isCompact, children }: Omit<ChatProps, "conversation"> & { children: ReactNode }) {
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-md flex-col gap-1.5 px-5 py-4">
        {!isCompact && (
          <>
            <div className="mx-auto mb-2 grid size-11 place-items-center rounded-xl border bg-raised shadow-card">
              <EntityIcon kind={entity.kind} className="size-5.5" />
            </div>
            <h2 className="wrap-anywhere text-center font-semibold text-xl tracking-tight">{entity.name}</h2>
          </>
        )}
        <p className="mb-3 text-balance text-center text-base text-muted">
          {entity.description ?? "Send a message to start."}
        </p>
        {children}
      </div>
    </div>
  );
}
