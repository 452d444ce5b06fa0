import { type Json, toText } from "../../../server/protocol/json.ts";
import type { Span } from "../../../server/trace/span.ts";
import { toMs } from "../../../server/trace/span.ts";
import { ValueView } from "../../ui/code-view.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { Paged } from "./paged.tsx";
import { Nothing, Section, Sections } from "./section.tsx";

const INLINE_LENGTH = 160;
const KINDS = ["unspecified", "internal", "server", "client", "producer", "consumer"];

/** Keys and their values as they were recorded. Long values are folded. */
export function KeyValues({ values }: { values: Record<string, Json | undefined> }) {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return <Nothing>None</Nothing>;
  return (
    <div className="flex flex-col divide-y font-mono text-2xs/4.5">
      <Paged items={entries} size={100}>
        {([key, value]) => {
          const text = value === null ? "null" : toText(value);
          return text.length > INLINE_LENGTH ? (
            <Disclosure
              key={key}
              className="py-0.5"
              summary={
                <span className="wrap-anywhere font-normal text-2xs">
                  <span className="text-muted">{key}</span> {formatCount(text.length, "character")}
                </span>
              }
            >
              <ValueView value={value} />
            </Disclosure>
          ) : (
            <p key={key} className="wrap-anywhere grid grid-cols-2 gap-3 py-1">
              <span className="text-muted">{key}</span> <span className="whitespace-pre-wrap">{text}</span>
            </p>
          );
        }}
      </Paged>
    </div>
  );
}

export function SpanAttributes({ span }: { span: Span }) {
  const { scope, resource } = span.origin;
  const identity = {
    "Span id": span.spanId,
    "Parent id": span.parentSpanId,
    "Trace id": span.traceId,
    Kind: KINDS[span.kind] ?? span.kind,
    Started: new Date(toMs(span.startNs)).toISOString(),
    "Attributes that the sender dropped": span.droppedAttributesCount || undefined,
    "Events that the sender dropped": span.droppedEventsCount || undefined,
    "Links that the sender dropped": span.droppedLinksCount || undefined,
    Scope: [scope.name, scope.version].filter(Boolean).join(" "),
  };
  const sorted = Object.entries(span.attributes).sort(([a], [b]) => a.localeCompare(b));
  const copy = <CopyButton label="Copy span as JSON" text={() => JSON.stringify(span, null, 2)} />;
  return (
    <Sections>
      <Section title="Attributes" aside={copy}>
        <KeyValues values={Object.fromEntries(sorted)} />
      </Section>
      <Section title="Span">
        <KeyValues values={identity} />
      </Section>
      <Section title="Resource">
        <KeyValues values={resource} />
      </Section>
    </Sections>
  );
}
