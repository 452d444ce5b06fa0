import { SearchX, SquarePen } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import { isNotFound } from "../../api/client.ts";
import { useEntity } from "../../state/entities.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { usePreferences } from "../../state/preferences.ts";
import { entityPath, goTo, setParams, useEntityId, useParam } from "../../state/url.ts";
import { Badge } from "../../ui/badge.tsx";
import { Boundary } from "../../ui/boundary.tsx";
import { buttonClass, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { Tab, TabList, TabPanel, Tabs } from "../../ui/tabs.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { useOpenConversation } from "../chat/open-conversation.ts";
import { EntityControls } from "../debugger/lazy.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { DebugFrame, ShowPanelButton } from "./debug-frame.tsx";
import { Workspace } from "./workspace.tsx";

const EntityDetails = lazyNamed(() => import("./entity-details.tsx"), "EntityDetails");

export function EntityPage() {
  const id = useEntityId() ?? "";
  const query = useEntity(id);
  const conversation = useOpenConversation();
  const isDeveloper = useIsDeveloper();
  const view = useParam("view") === "details" ? "details" : "run";
  useEffect(() => void usePreferences.setState({ lastEntityId: id }), [id]);
  if (isNotFound(query.error)) return <UnknownEntity id={id} />;

  const entity = query.data;
  const workspace = entity ? (
    <Workspace key={id} entity={entity} conversation={conversation} />
  ) : (
    <QueryFallback query={query} />
  );

  if (!isDeveloper) {
    return (
      <>
        <PageHeader title={entity?.name ?? ""}>{entity && <HeaderActions entity={entity} />}</PageHeader>
        <div className="min-h-0 flex-1">{workspace}</div>
      </>
    );
  }
  return (
    <DebugFrame run={conversation.selected}>
      <Tabs
        value={view}
        onValueChange={(next) => setParams({ view: next === "details" ? next : undefined }, { replace: false })}
        className="@container flex h-full flex-col"
      >
        <PageHeader title={entity?.name ?? id}>
          <TabList aria-label="Views" className="ml-1">
            <Tab value="run">{entity?.kind === "workflow" ? "Run" : "Chat"}</Tab>
            <Tab value="details">Details</Tab>
          </TabList>
          {entity && <HeaderActions entity={entity} />}
          <ShowPanelButton />
        </PageHeader>
        {/* Kept mounted, so that a half-filled form survives a look at the details. */}
        <TabPanel value="run" tabIndex={-1} forceMount className="data-[state=inactive]:hidden">
          {workspace}
        </TabPanel>
        <TabPanel value="details" className="overflow-y-auto">
          <Boundary name="The details">{entity ? <EntityDetails entity={entity} /> : workspace}</Boundary>
        </TabPanel>
      </Tabs>
    </DebugFrame>
  );
}

function HeaderActions({ entity }: { entity: EntityDetail }) {
  const isDeveloper = useIsDeveloper();
  const advice = isDeveloper ? " Set DEVUI_MODEL, for example to openai/gpt-5, to use a real one." : "";
  return (
    <div className="ml-auto flex items-center gap-1.5">
      {entity.info?.offlineModel && (
        <Tooltip content={`Simple rules write these answers, not a language model.${advice}`}>
          <Badge tabIndex={0}>
            <span>
              Offline<span className="@max-sm:sr-only"> model</span>
            </span>
          </Badge>
        </Tooltip>
      )}
      {isDeveloper && <EntityControls entity={entity} />}
      <IconButton
        icon={SquarePen}
        label={entity.info?.inputSchema ? "New run" : "New conversation"}
        onClick={() => goTo(entityPath(entity.id))}
      />
    </div>
  );
}

function UnknownEntity({ id }: { id: string }) {
  const home = (
    <Link href="/" className={buttonClass()}>
      Show what there is
    </Link>
  );
  return (
    <>
      <PageHeader title="Not found" />
      <EmptyState icon={SearchX} title={`Nothing here is called “${id}”`} action={home}>
        It may have been renamed or removed.
      </EmptyState>
    </>
  );
}
