import { useMutation } from "@tanstack/react-query";
import { RotateCcw, Square } from "lucide-react";
import { Link } from "wouter";
import { useHistoryState } from "wouter/use-browser-location";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import type { Json, JsonObject } from "../../../server/protocol/json.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { entityPath } from "../../state/url.ts";
import { isOver, useRun } from "../../state/use-run.ts";
import { Button, buttonClass } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { LazySchemaForm } from "../forms/lazy-schema-form.tsx";
import type { OpenConversation } from "./open-conversation.ts";
import { cancelRun, startRun } from "./run-actions.ts";
import { COLUMN, Thread } from "./thread.tsx";

interface WorkflowRunnerProps {
  entity: EntityDetail;
  schema: JsonObject;
  conversation: OpenConversation;
  /** The page above has introduced the entity already. */
  isCompact?: boolean;
}

/** The page of an entity that takes a value: its form, and then its run. Each run starts its own conversation. */
export function WorkflowRunner({ entity, schema, conversation, isCompact }: WorkflowRunnerProps) {
  const initialValue = useHistoryState<{ input?: Json } | null>()?.input;
  if (conversation.id) {
    return (
      <div className="flex h-full min-h-0 flex-col">
        <Thread key={conversation.id} entity={entity} conversation={conversation} />
        {conversation.selected && <RunControls key={conversation.selected.id} run={conversation.selected} />}
      </div>
    );
  }
  return (
    <div className="h-full overflow-y-auto">
      <div className="mx-auto flex max-w-xl flex-col gap-4 bg-canvas p-4 md:p-5">
        {!isCompact && <h2 className="font-semibold text-xl tracking-tight md:mt-[6vh]">{entity.name}</h2>}
        {entity.description && (
          <p className={isCompact ? "text-muted" : "-mt-3 text-base text-muted"}>{entity.description}</p>
        )}
        <LazySchemaForm
          schema={schema}
          label="Input"
          submitLabel="Run"
          initialValue={initialValue}
          onSubmit={(value) => startRun({ entityId: entity.id, input: { kind: "value", value } })}
        />
      </div>
    </div>
  );
}

function RunControls({ run }: { run: Run }) {
  const { input } = useRun(run.id).view;
  const value = input?.kind === "value" ? input.value : undefined;
  const action = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const runAgain = (value: Json) => startRun({ entityId: run.entityId, input: { kind: "value", value } });
  return (
    <div className="border-t">
      <div className={`${COLUMN} flex flex-wrap gap-2 py-2`}>
        {action.error && (
          <Notice tone="danger" className="w-full">
            {action.error.message}
          </Notice>
        )}
        {isOver(run.status) ? (
          <Button
            icon={RotateCcw}
            disabled={value === undefined || action.isPending}
            onClick={() => action.mutate(() => runAgain(value ?? null))}
          >
            Run again
          </Button>
        ) : (
          <Button icon={Square} onClick={() => action.mutate(() => cancelRun(run.id))}>
            Stop
          </Button>
        )}
        <Link href={entityPath(run.entityId)} state={{ input: value }} className={buttonClass("ghost")}>
          Edit input
        </Link>
      </div>
    </div>
  );
}
