import clsx from "clsx";
import { CircleX, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Entity } from "../../../server/protocol/entity.ts";
import { entityPath, useEntityId, useParam } from "../../state/url.ts";
import { EntityIcon } from "../../ui/entity-icon.tsx";
import { Spinner } from "../../ui/spinner.tsx";
import { ConversationList } from "./conversation-list.tsx";
import { RailLink } from "./rail-link.tsx";

const GROUPS = { agent: "Agents", workflow: "Workflows", unknown: "Other" };

export function EntityList({ entities, filter }: { entities: Entity[]; filter: string }) {
  const openId = useEntityId();
  const conversationId = useParam("conversation");
  const needle = filter.trim().toLowerCase();
  const matches = entities.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(needle));
  if (needle && matches.length === 0) return <p className="p-2 text-faint">No match. Try a shorter name.</p>;

  return Object.entries(GROUPS).map(([kind, title]) => {
    const group = matches.filter((entity) => entity.kind === kind);
    if (group.length === 0) return null;
    return (
      <section key={kind} className="mb-2">
        <h2 className="section-title px-2 pt-2 pb-1">{title}</h2>
        <ul className="flex flex-col gap-px">
          {group.map((entity) => (
            <EntityRow
              key={entity.id}
              entity={entity}
              isOpen={entity.id === openId}
              conversationId={entity.id === openId ? conversationId : undefined}
            />
          ))}
        </ul>
      </section>
    );
  });
}

interface EntityRowProps {
  entity: Entity;
  isOpen: boolean;
  conversationId?: string;
}

const EntityRow = memo(({ entity, isOpen, conversationId }: EntityRowProps) => (
  // Of hundreds of rows, only those in view are laid out.
  <li
    className={clsx(
      !isOpen && "[contain-intrinsic-height:auto_28px] [content-visibility:auto] [overflow-clip-margin:2px]",
    )}
  >
    <RailLink href={entityPath(entity.id)} isCurrent={isOpen && !conversationId} title={entity.description}>
      <EntityIcon kind={entity.kind} />
      <span className={clsx("flex-1 truncate font-medium", isOpen && "text-fg")}>{entity.name}</span>
      <EntityStatus entity={entity} />
    </RailLink>
    {isOpen && <ConversationList entityId={entity.id} currentId={conversationId} />}
  </li>
));

function EntityStatus({ entity: { status, warnings } }: { entity: Entity }) {
  if (status === "loading") return <Spinner />;
  if (status === "failed") return <CircleX role="img" aria-label="Failed to load" className="text-danger" />;
  return warnings?.length ? <TriangleAlert role="img" aria-label="Has warnings" className="text-warning" /> : null;
}
