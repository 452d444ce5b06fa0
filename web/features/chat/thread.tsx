import { ArrowDown, MessageSquareOff } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { Link } from "wouter";
import type { Entity } from "../../../server/protocol/entity.ts";
import type { Run, RunLog } from "../../../server/protocol/run.ts";
import { isNotFound } from "../../api/client.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { type Target, useSelection } from "../../state/selection.ts";
import { entityPath } from "../../state/url.ts";
import { useTrace } from "../../state/use-trace.ts";
import { Button, buttonClass, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import type { OpenConversation } from "./open-conversation.ts";
import { Turn } from "./turn.tsx";
import { useStickToBottom } from "./use-stick-to-bottom.ts";

/** The reading width that the thread and what is under it share. */
export const COLUMN = "mx-auto w-full max-w-3xl px-4 md:px-5";

interface ThreadProps {
  entity: Entity;
  conversation: OpenConversation;
  hasComposer?: boolean;
}

/** The runs of a conversation, oldest at the top. */
export function Thread({ entity, conversation, hasComposer }: ThreadProps) {
  const { query } = conversation;
  if (isNotFound(query.error)) {
    const start = (
      <Link href={entityPath(entity.id)} className={buttonClass()}>
        Start a new one
      </Link>
    );
    return <EmptyState icon={MessageSquareOff} title="This conversation no longer exists" action={start} />;
  }
  return query.data ? (
    <Turns hasComposer={hasComposer} entity={entity} conversation={conversation} />
  ) : (
    <QueryFallback query={query} />
  );
}

function Turns({ entity, conversation: { logs, distant, query, selected }, hasComposer }: ThreadProps) {
  const { ref, isAway, toBottom, follow, reveal } = useStickToBottom();
  const isDeveloper = useIsDeveloper();
  const target = useChatTarget(selected);
  const latestId = logs[0]?.run.id;
  const linkedId = selected?.id === latestId ? undefined : selected?.id;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new turn brings the reader to it
  useLayoutEffect(follow, [latestId]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: and so does selecting an older one
  useLayoutEffect(() => {
    if (linkedId) reveal("article[aria-current=true]");
  }, [linkedId]);

  const [closesGap, setClosesGap] = useState(false);
  const wantsPage = closesGap && distant !== undefined && !query.isFetching && !query.isError;
  useEffect(() => void (wantsPage && query.fetchNextPage()), [wantsPage, query]);

  function turnOf(log: RunLog) {
    const isSelected = isDeveloper && log.run.id === selected?.id;
    return (
      <Turn
        key={log.run.id}
        log={log}
        isWorkflow={entity.kind === "workflow"}
        hasComposer={hasComposer}
        isSelected={isSelected}
        isMarked={isSelected && logs.length > 1}
        target={isSelected ? target : undefined}
      />
    );
  }
  const gap = (
    <Button
      key="gap"
      size="sm"
      className="self-center"
      disabled={closesGap && !query.isError}
      onClick={() => setClosesGap(true)}
    >
      Show the messages in between
    </Button>
  );

  function showEarlier() {
    // Browsers keep the reader's place when content is added above, except at the very top.
    if (ref.current?.scrollTop === 0) ref.current.scrollTop = 1;
    query.fetchNextPage();
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div ref={ref} className="h-full overflow-y-auto">
        <div role="log" aria-label="Conversation" className={`${COLUMN} flex flex-col gap-5 py-5`}>
          {query.hasNextPage && !distant && (
            <Button size="sm" className="self-center [overflow-anchor:none]" onClick={showEarlier}>
              Show earlier messages
            </Button>
          )}
          {[...(distant ? [turnOf(distant), gap] : []), ...logs.toReversed().map(turnOf)]}
        </div>
      </div>
      {isAway && (
        <IconButton
          variant="secondary"
          icon={ArrowDown}
          label="Scroll to the end"
          onClick={toBottom}
          className="absolute inset-x-0 bottom-3 mx-auto"
        />
      )}
    </div>
  );
}

/** The selection in the chat's terms: a span stands for its tool call or its executor. */
function useChatTarget(run: Run | undefined): Target | undefined {
  const { target } = useSelection();
  const spanId = target?.kind === "span" ? target.id : undefined;
  const row = useTrace(spanId && run?.traceId).tree.byId.get(spanId ?? "")?.row;
  return useMemo(() => {
    if (row?.toolCallId) return { kind: "toolCall", id: row.toolCallId };
    return row?.category === "executor" && row.subject ? { kind: "executor", id: row.subject } : target;
  }, [row, target]);
}
