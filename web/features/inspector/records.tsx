import clsx from "clsx";
import { toText } from "../../../server/protocol/json.ts";
import { type LogRecord, type Nanos, SEVERITY, type Span, toMs } from "../../../server/trace/span.ts";
import { ValueView } from "../../ui/code-view.tsx";
import { formatDuration } from "../../ui/format.ts";
import { KeyValues } from "./attributes.tsx";
import { Paged } from "./paged.tsx";
import { Section, Sections } from "./section.tsx";
import { PlainText } from "./transcript.tsx";

const offsetOf = (timeNs: Nanos, span: Span): string => `+${formatDuration(toMs(timeNs) - toMs(span.startNs))}`;

export function SpanEvents({ span }: { span: Span }) {
  return (
    <Sections>
      <Paged items={span.events}>
        {({ name, timeNs, attributes }, index) => (
          <Section key={index} title={name} aside={offsetOf(timeNs, span)}>
            {Object.keys(attributes).length > 0 && <KeyValues values={attributes} />}
          </Section>
        )}
      </Paged>
    </Sections>
  );
}

export function levelOf(severity: number): [name: string, className: string] {
  if (severity >= SEVERITY.error) return ["error", "text-danger"];
  if (severity >= SEVERITY.warn) return ["warn", "text-warning"];
  return [severity >= SEVERITY.info || severity === 0 ? "info" : "debug", "text-faint"];
}

export function LogLines({ logs, span }: { logs: LogRecord[]; span: Span }) {
  return (
    <div className="flex flex-col divide-y rounded-md border bg-sunken font-mono text-xs/4.5">
      <Paged items={logs} size={100}>
        {({ timeNs, severity, eventName, body, attributes }, index) => {
          const [level, color] = levelOf(severity);
          return (
            <div key={index} className="flex gap-2 px-2 py-1">
              <span className={clsx("w-9 shrink-0 text-2xs/4.5", color)}>{level}</span>
              <div className="min-w-0 flex-1">
                {eventName && eventName !== "console" && <p className="truncate text-faint">{eventName}</p>}
                {typeof body === "object" && body ? <ValueView value={body} /> : <PlainText text={toText(body)} />}
                {body === null && <KeyValues values={attributes} />}
              </div>
              <span className="shrink-0 text-2xs/4.5 text-faint">{offsetOf(timeNs, span)}</span>
            </div>
          );
        }}
      </Paged>
    </div>
  );
}
