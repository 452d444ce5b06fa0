import { Inbox } from "lucide-react";
import { Link, Redirect } from "wouter";
import type { Entity } from "../../../server/protocol/entity.ts";
import { useEntities, useEntity } from "../../state/entities.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { usePreferences } from "../../state/preferences.ts";
import { entityPath } from "../../state/url.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { EntityIcon } from "../../ui/entity-icon.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { UnlessReceiving } from "../telemetry/unless-receiving.tsx";
import { EmptyFolder } from "./empty-folder.tsx";

/** Only loaded code has a description, and each loaded entity is a process. */
const MAX_LOADED = 8;

const agentsFirst = (a: Entity, b: Entity) => Number(b.kind === "agent") - Number(a.kind === "agent");

/** A developer goes on where they left off. A visitor picks from what there is. */
export function HomePage() {
  const query = useEntities();
  const isDeveloper = useIsDeveloper();
  const lastEntityId = usePreferences((preferences) => preferences.lastEntityId);
  if (!query.data) return <QueryFallback query={query} />;

  const { entities } = query.data;
  if (entities.length === 1 || (isDeveloper && entities.length > 0)) {
    const entity = entities.find(({ id }) => id === lastEntityId) ?? entities.toSorted(agentsFirst)[0];
    return <Redirect href={entityPath(entity.id)} replace />;
  }
  return (
    <>
      <PageHeader title={isDeveloper ? "Get started" : "Welcome"} />
      <div className="min-h-0 flex-1 overflow-y-auto">
        {isDeveloper ? (
          <UnlessReceiving>
            <EmptyFolder {...query.data} />
          </UnlessReceiving>
        ) : (
          <Picker entities={entities} />
        )}
      </div>
    </>
  );
}

function Picker({ entities }: { entities: Entity[] }) {
  if (entities.length === 0) {
    return (
      <EmptyState icon={Inbox} title="Nothing to try yet">
        Ask whoever sent you this link to add an assistant.
      </EmptyState>
    );
  }
  return (
    <div className="mx-auto max-w-3xl p-4 md:p-8 md:pt-[10vh]">
      <h2 className="font-semibold text-xl tracking-tight">What would you like to try?</h2>
      <ul className="mt-4 grid gap-3 sm:grid-cols-2">
        {entities.toSorted(agentsFirst).map((entity, index) => (
          <Card key={entity.id} entity={entity} loads={index < MAX_LOADED} />
        ))}
      </ul>
    </div>
  );
}

function Card({ entity, loads }: { entity: Entity; loads: boolean }) {
  const { id, kind, name, description } = useEntity(entity.id, { enabled: loads }).data ?? entity;
  return (
    <li className="min-w-0">
      <Link
        href={entityPath(id)}
        className="flex h-full gap-3 rounded-xl border bg-raised p-4 shadow-card transition-colors hover:border-line-strong hover:bg-hover"
      >
        <EntityIcon kind={kind} className="mt-0.5 size-5" />
        <span className="wrap-anywhere">
          <span className="block font-medium text-base">{name}</span>
          <span className="line-clamp-3 text-muted">
            {description ?? (kind === "workflow" ? "Run this workflow." : "Start a conversation.")}
          </span>
        </span>
      </Link>
    </li>
  );
}
