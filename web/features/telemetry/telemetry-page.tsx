import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { StoreSize, TelemetryStatus } from "../../../server/protocol/telemetry.ts";
import { useMeta } from "../../state/meta.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { formatBytes, formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { ExportTable } from "./export-table.tsx";
import { useImport } from "./import-files.ts";
import { useTelemetryStatus } from "./queries.ts";

/** Where telemetry goes, where it comes from, and how much of it is kept. */
export function TelemetryPage() {
  const query = useTelemetryStatus(3000);
  return (
    <>
      <PageHeader title="Telemetry" />
      {query.data ? (
        <div className="min-h-0 flex-1 overflow-y-auto">
          <div className="mx-auto flex max-w-4xl flex-col gap-8 p-5 md:py-8">
            <Sending {...query.data} />
            <Receiving {...query.data} />
            <Storage {...query.data.store} />
          </div>
        </div>
      ) : (
        <QueryFallback query={query} />
      )}
    </>
  );
}

function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section
      aria-label={title}
      className="flex flex-col gap-2.5 [&>p>code]:whitespace-nowrap [&>p]:text-muted [&_code]:font-mono [&_code]:text-fg [&_code]:text-xs"
    >
      <div className="flex min-h-7.5 items-center gap-2">
        <h2 className="font-semibold text-base">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

function Command({ label, text }: { label?: string; text: string }) {
  return (
    <div className="flex min-h-9 items-center gap-3 rounded-lg border bg-sunken py-1 pr-1.5 pl-3">
      {label && <span className="w-9 shrink-0 text-faint text-xs">{label}</span>}
      <code className="wrap-anywhere flex-1">{text}</code>
      <CopyButton text={text} />
    </div>
  );
}

function Sending({ exports, forwardsContent }: TelemetryStatus) {
  const isTracing = useMeta().capabilities.instrumentation;
  if (exports.length === 0) {
    return (
      <Section title="Sending">
        <p>Nothing leaves this machine. To send your entities’ telemetry to Jaeger, Aspire or any OTLP backend:</p>
        <Command text={'OTLP_ENDPOINT="http://localhost:4317" devui ./agents --tracing'} />
      </Section>
    );
  }
  const badge = (
    <Badge tone={forwardsContent ? "warning" : "neutral"}>{forwardsContent ? "With" : "Without"} content</Badge>
  );
  return (
    <Section title="Sending" aside={badge}>
      <p>
        Prompts, replies, tool data and error messages{" "}
        {forwardsContent ? "are sent too, because of " : "are removed on the way out. To send them, set "}
        <code>ENABLE_SENSITIVE_DATA=true</code>.
      </p>
      {!isTracing && <Notice tone="warning">Tracing is off, so there is nothing to send. Start with --tracing.</Notice>}
      <ExportTable exports={exports} />
    </Section>
  );
}

function Receiving({ receiver }: TelemetryStatus) {
  const input = useRef<HTMLInputElement>(null);
  const importFiles = useImport();
  const button = (
    <Button icon={Upload} className="ml-auto" onClick={() => input.current?.click()}>
      Import a file
    </Button>
  );
  return (
    <Section title="Receiving" aside={button}>
      {receiver ? (
        <>
          <p>Point any app at one of these. It appears under Services in the sidebar, and its telemetry stays here.</p>
          <Command
            label="gRPC"
            text={`OTEL_EXPORTER_OTLP_ENDPOINT=${receiver.grpc} OTEL_EXPORTER_OTLP_PROTOCOL=grpc`}
          />
          <Command
            label="HTTP"
            text={`OTEL_EXPORTER_OTLP_ENDPOINT=${receiver.http} OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`}
          />
        </>
      ) : (
        <>
          <p>To see the traces, metrics and logs of other apps here, in any language:</p>
          <Command text="devui --otlp-receiver" />
        </>
      )}
      <p>You can also drop OTLP files on this window: JSON, JSON Lines or protobuf, gzipped or not.</p>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          importFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </Section>
  );
}

function Storage({ bytes, maxBytes, removedTraces }: StoreSize) {
  const used = `${formatBytes(bytes)} of ${formatBytes(maxBytes)}`;
  return (
    <Section title="Storage" aside={<span className="ml-auto text-muted tabular-nums">{used}</span>}>
      <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-active">
        <div
          className="h-full min-w-1.5 rounded-full bg-accent-solid"
          style={{ width: `${Math.min(100, (100 * bytes) / maxBytes)}%` }}
        />
      </div>
      <p>
        At the limit, the oldest traces, logs and metrics make room. Conversations, paused runs and pinned traces stay.
        Change the limit with <code>--max-store-size</code>.
        {removedTraces > 0 && ` Removed since the server started: ${formatCount(removedTraces, "trace")}.`}
      </p>
      {bytes > maxBytes && (
        <Notice tone="warning">
          What must stay is over the limit. Delete conversations, unpin traces or raise it.
        </Notice>
      )}
    </Section>
  );
}
