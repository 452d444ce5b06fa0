import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowUpRight, ScrollText, SearchX, X } from "lucide-react";
import { useMemo, useState } from "react";
import { Link } from "wouter";
import { toText } from "../../../server/protocol/json.ts";
import type { LogFilter, LogLine } from "../../../server/trace/history.ts";
import { type LogRecord, SEVERITY } from "../../../server/trace/span.ts";
import { api } from "../../api/client.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Button, buttonClass, IconButton } from "../../ui/button.tsx";
import { ValueView } from "../../ui/code-view.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatTime } from "../../ui/format.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";
import { EndlessList } from "../history/endless-list.tsx";
import { FilterBar, IndexNotice, ParamSearchBox, ParamSelect, SourceSelect, useSource } from "../history/filters.tsx";
import { ClearFilters, WaysToStart } from "../history/next-steps.tsx";
import { tracePath, useIndexedList } from "../history/queries.ts";
import { Marked } from "../history/trace-row.tsx";
import { KeyValues } from "../inspector/attributes.tsx";
import { levelOf } from "../inspector/records.tsx";
import { Section, Sections } from "../inspector/section.tsx";
import { PageHeader } from "../rail/page-header.tsx";

/** A running span's console output is not announced. */
const POLL_MS = 2000;
const ROW_HEIGHT = 28;

const SEVERITIES: [string, string][] = [
  ["", "Any severity"],
  ["info", "Info and above"],
  ["warn", "Warnings and errors"],
  ["error", "Errors"],
];

const stamp = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "2-digit",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});

export function LogsPage() {
  const severity = useParam("severity");
  const filter: LogFilter = {
    ...useSource(),
    q: useParam("q")?.trim() || undefined,
    severity: Object.entries(SEVERITY).find(([name]) => name === severity)?.[1],
    trace: useParam("trace"),
  };
  const [open, setOpen] = useState<LogLine>();
  return (
    <>
      <PageHeader title="Logs" />
      <FilterBar>
        <ParamSearchBox label="Search logs" />
        <SourceSelect />
        <ParamSelect name="severity" label="Severity" options={SEVERITIES} />
        {filter.trace && (
          <Button icon={X} title="Show the logs of all traces" onClick={() => setParams({ trace: undefined })}>
            Trace {filter.trace.slice(0, 8)}
          </Button>
        )}
      </FilterBar>
      <div className="min-h-0 flex-1">
        <Split id="logs" orientation="vertical" paneIds={open ? ["lines", "record"] : ["lines"]}>
          <Pane id="lines" minSize={100} className="flex h-full flex-col">
            <Lines filter={filter} openKey={open?.key} onOpen={setOpen} />
          </Pane>
          {open && <SplitHandle label="Resize the record" />}
          {open && (
            <Pane id="record" defaultSize="40%" minSize={100}>
              <Record line={open} onClose={() => setOpen(undefined)} />
            </Pane>
          )}
        </Split>
      </div>
    </>
  );
}

function Lines({ filter, openKey, onOpen }: { filter: LogFilter; openKey?: number; onOpen(line: LogLine): void }) {
  const query = useIndexedList<LogLine>({
    key: ["logs", filter],
    fetchPage: (before) => api.get("/api/logs", { ...filter, before, limit: 100 }),
    cursorOf: ({ key }) => String(key),
    pollMs: POLL_MS,
  });
  // Apps send in batches, so the order of arrival is only roughly that of time.
  const lines = useMemo(() => query.data?.items.toSorted((a, b) => b.timeMs - a.timeMs), [query.data]);
  if (!lines) return <QueryFallback query={query} />;
  const empty = Object.values(filter).some(Boolean) ? (
    <EmptyState icon={SearchX} title="No log record matches" action={<ClearFilters page="/logs" />} />
  ) : (
    <EmptyState icon={ScrollText} title="No logs yet" action={<WaysToStart />}>
      What your code prints during a traced run appears here, and so do the logs that other apps send.
    </EmptyState>
  );
  return (
    <>
      <IndexNotice behind={query.data?.behind} />
      {lines.length === 0 ? (
        empty
      ) : (
        <EndlessList label="Log records" items={lines} rowHeight={ROW_HEIGHT} keyOf={({ key }) => key} query={query}>
          {(line) => <Line line={line} isOpen={line.key === openKey} onOpen={() => onOpen(line)} />}
        </EndlessList>
      )}
    </>
  );
}

function Line({ line, isOpen, onOpen }: { line: LogLine; isOpen: boolean; onOpen(): void }) {
  const [level, color] = levelOf(line.severity);
  return (
    <div className={clsx("flex h-full items-center pr-2 text-xs", isOpen ? "bg-selected" : "hover:bg-hover")}>
      <button
        type="button"
        aria-pressed={isOpen}
        onClick={onOpen}
        className="flex h-full min-w-0 flex-1 items-center gap-3 pl-4 text-left"
      >
        <span className="shrink-0 text-faint tabular-nums @max-xl:hidden">{stamp.format(line.timeMs)}</span>
        <span className={clsx("w-9 shrink-0 font-medium", color)}>{level}</span>
        <span className="w-28 shrink-0 truncate text-muted @max-md:hidden">{line.source}</span>
        <span className="truncate font-mono">
          <Marked excerpt={line.excerpt} />
        </span>
      </button>
      {line.traceId && (
        <Link href={tracePath(line.traceId, line.spanId)} className={buttonClass("ghost", "sm")}>
          {line.spanId ? "Span" : "Trace"}
          <ArrowUpRight />
        </Link>
      )}
    </div>
  );
}

function Record({ line, onClose }: { line: LogLine; onClose(): void }) {
  const query = useQuery({
    queryKey: ["log", line.key, line.timeMs],
    queryFn: () => api.get<LogRecord>(`/api/logs/${line.key}`),
    gcTime: 0,
  });
  const record = query.data;
  const [level, color] = levelOf(line.severity);
  return (
    <section aria-label="Log record" className="flex h-full flex-col">
      <div className="flex h-9 shrink-0 items-center gap-3 border-b pr-2 pl-3 text-xs">
        <span className={clsx("font-medium", color)}>{level}</span>
        <h2 className="truncate font-medium">{[line.source, record?.eventName].filter(Boolean).join(" · ")}</h2>
        <span className="mr-auto truncate text-faint">{formatTime(line.timeMs)}</span>
        {line.traceId && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => setParams({ trace: line.traceId, q: undefined, severity: undefined }, { replace: false })}
          >
            All logs of this trace
          </Button>
        )}
        <IconButton size="sm" icon={X} label="Close the record" onClick={onClose} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        {record ? (
          <Sections>
            {toText(record.body) && <ValueView value={record.body} />}
            {Object.entries({ Attributes: record.attributes, Resource: record.origin.resource }).map(
              ([title, values]) =>
                Object.keys(values).length > 0 && (
                  <Section key={title} title={title}>
                    <KeyValues values={values} />
                  </Section>
                ),
            )}
          </Sections>
        ) : (
          <QueryFallback query={query} />
        )}
      </div>
    </section>
  );
}
