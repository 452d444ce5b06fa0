import { KeyRound, SquarePen } from "lucide-react";
import { PROXY_ENTITY } from "../../../server/protocol/meta.ts";
import { useEntity } from "../../state/entities.ts";
import { useMeta } from "../../state/meta.ts";
import { entityPath, goTo } from "../../state/url.ts";
import { IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { Chat } from "../chat/chat.tsx";
import { useOpenConversation } from "../chat/open-conversation.ts";
import { DebugFrame, ShowPanelButton } from "../entity/debug-frame.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { SettingsBar } from "./settings-bar.tsx";

/** Proxy mode's page: a bare model, with the chat and the debug panel of any agent. */
export function PlaygroundPage() {
  if (useMeta().capabilities.openai_proxy) return <Playground />;
  return (
    <>
      <PageHeader title="Playground" />
      <EmptyState icon={KeyRound} title="Try a model without writing an agent">
        Set OPENAI_API_KEY in your shell or in the folder's .env file, and start the server again. For another provider
        or a local model, set OPENAI_BASE_URL too. The key never leaves the server.
      </EmptyState>
    </>
  );
}

function Playground() {
  const query = useEntity(PROXY_ENTITY);
  const conversation = useOpenConversation();
  return (
    <DebugFrame run={conversation.selected}>
      <div className="@container flex h-full flex-col">
        <PageHeader title="Playground">
          <IconButton
            icon={SquarePen}
            label="New conversation"
            className="ml-auto"
            onClick={() => goTo(entityPath(PROXY_ENTITY))}
          />
          <ShowPanelButton />
        </PageHeader>
        <SettingsBar />
        <div className="min-h-0 flex-1">
          {query.data ? (
            <Chat entity={query.data} conversation={conversation} isCompact />
          ) : (
            <QueryFallback query={query} />
          )}
        </div>
      </div>
    </DebugFrame>
  );
}
