import type { ReactNode } from "react";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import { CATEGORIES } from "../../ui/category.ts";
import { CodeView, JsonView } from "../../ui/code-view.tsx";
import { Notice } from "../../ui/notice.tsx";
import { LoadError } from "./load-error.tsx";
import { ToolList } from "./tool-list.tsx";

export function EntityDetails({ entity }: { entity: EntityDetail }) {
  const { info, warnings = [] } = entity;
  const facts = Object.entries({
    Id: entity.id,
    Kind: info && CATEGORIES[info.kind].label,
    Framework: info?.framework,
    Model: info?.offlineModel ? "Offline, rule-based" : info?.model,
    Middleware: info?.middleware?.join(", "),
    File: entity.path,
    "Code version": entity.codeVersion,
  }).filter(([, value]) => value);

  return (
    <div className="mx-auto flex max-w-3xl flex-col gap-5 p-5">
      {entity.error && <LoadError entity={entity} />}
      {entity.description && <p className="text-base">{entity.description}</p>}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-6 gap-y-1.5">
        {facts.map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-faint">{name}</dt>
            <dd className="wrap-anywhere font-mono text-xs">{value}</dd>
          </div>
        ))}
      </dl>
      {info?.instructions && (
        <Section title="Instructions">
          <CodeView text={info.instructions} />
        </Section>
      )}
      {(!!info?.tools?.length || info?.toolSources) && (
        <Section title="Tools">
          <ToolList entity={entity} />
        </Section>
      )}
      <Json title="Input schema" value={info?.inputSchema} />
      <Json title="Output schema" value={info?.outputSchema} />
      <Json title="Definition" value={info?.definition} />
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2 className="section-title mb-1.5">{title}</h2>
      {children}
    </section>
  );
}

function Json({ title, value }: { title: string; value?: object }) {
  if (!value) return null;
  return (
    <Section title={title}>
      <JsonView value={value} />
    </Section>
  );
}
