import { CloudOff } from "lucide-react";
import { useState } from "react";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { Boundary } from "../../ui/boundary.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { useWarmMarkdown } from "../../ui/markdown/markdown.tsx";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";
import { Chat } from "../chat/chat.tsx";
import type { OpenConversation } from "../chat/open-conversation.ts";
import { Thread } from "../chat/thread.tsx";
import { WorkflowRunner } from "../chat/workflow-runner.tsx";
import { LoadError } from "./load-error.tsx";

const WorkflowGraph = lazyNamed(() => import("../graph/workflow-graph.tsx"), "WorkflowGraph");

/** Where an entity is run: a chat or a form, under the graph if it has one. */
export function Workspace({ entity, conversation }: { entity: EntityDetail; conversation: OpenConversation }) {
  const isDeveloper = useIsDeveloper();
  const [detailsSlot, setDetailsSlot] = useState<HTMLElement | null>(null);
  useWarmMarkdown();
  const { info, error } = entity;

  if (!info && !isDeveloper) {
    return (
      <EmptyState icon={CloudOff} title={`${entity.name} is unavailable`}>
        {(error ?? entity.error)?.message ?? "Try again later."}
      </EmptyState>
    );
  }
  if (!info) {
    return (
      <div className="flex h-full flex-col">
        <div className={conversation.id ? "max-h-3/5 overflow-y-auto border-b" : "overflow-y-auto"}>
          <div className="mx-auto max-w-3xl p-5">
            <LoadError entity={entity} />
          </div>
        </div>
        {conversation.id && <Thread key={conversation.id} entity={entity} conversation={conversation} />}
      </div>
    );
  }

  const definition = isDeveloper ? info.definition : undefined;
  const props = { entity, conversation, isCompact: definition !== undefined };
  const runner = info.inputSchema ? <WorkflowRunner {...props} schema={info.inputSchema} /> : <Chat {...props} />;
  if (!definition) return runner;
  return (
    <Split id="workflow" orientation="vertical">
      <Pane id="graph" defaultSize="56%" minSize={120} collapsible>
        <Boundary name="The graph" resetKey={definition}>
          <WorkflowGraph definition={definition} run={conversation.selected} detailsSlot={detailsSlot} />
        </Boundary>
      </Pane>
      <SplitHandle label="Resize graph" />
      <Pane id="runner" minSize={140}>
        <div className="flex h-full flex-col">
          <div
            ref={setDetailsSlot}
            className="z-10 flex max-h-full shrink-0 flex-col border-line-strong border-b shadow-md empty:hidden"
          />
          <div className="min-h-0 flex-1 overflow-hidden">{runner}</div>
        </div>
      </Pane>
    </Split>
  );
}
