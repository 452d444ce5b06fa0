import { ArrowLeftRight, SearchX } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { TraceListing } from "../../../server/trace/history.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatTime } from "../../ui/format.ts";
import { RunStatusIcon } from "../../ui/run-status.tsx";
import { Loading } from "../../ui/spinner.tsx";
import { FilterBar, SearchBox, useSettled } from "../history/filters.tsx";
import { WaysToStart } from "../history/next-steps.tsx";
import { pathWith, tracePath, useListing } from "../history/queries.ts";
import { TraceList } from "../history/trace-list.tsx";
import { sourceOf, TraceRow, titleOf } from "../history/trace-row.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { Comparison } from "./comparison.tsx";

type SideName = "a" | "b";

export function ComparePage() {
  const ids = { a: useParam("a")?.toLowerCase(), b: useParam("b")?.toLowerCase() };
  const queries = { a: useListing(ids.a), b: useListing(ids.b) };
  const [a, b] = [queries.a, queries.b].map(({ data, error }) => (error ? undefined : data));
  const missing: SideName = a ? "b" : "a";
  const swap = () => setParams({ a: ids.b, b: ids.a, pair: undefined });
  return (
    <>
      <PageHeader title="Compare" />
      <div className="grid shrink-0 items-center gap-2 border-b bg-sunken p-2 md:grid-cols-[1fr_auto_1fr]">
        <Slot side="a" trace={a} error={queries.a.error} isNext={!a} />
        <IconButton icon={ArrowLeftRight} label="Swap A and B" onClick={swap} className="max-md:hidden" />
        <Slot side="b" trace={b} error={queries.b.error} isNext={Boolean(a)} />
      </div>
      {a && b ? (
        <Comparison key={a.traceId + b.traceId} listings={[a, b]} />
      ) : queries.a.isLoading || queries.b.isLoading ? (
        <Loading />
      ) : (
        <Picker
          key={missing}
          other={a ?? b}
          hrefOf={({ traceId }) => pathWith("/compare", { ...ids, [missing]: traceId })}
        />
      )}
    </>
  );
}

function Slot({
  side,
  trace,
  error,
  isNext,
}: {
  side: SideName;
  trace?: TraceListing;
  error: Error | null;
  isNext: boolean;
}) {
  const name = side.toUpperCase();
  return (
    <section
      aria-label={`Trace ${name}`}
      className={`flex h-13 min-w-0 items-center gap-2.5 rounded-lg border px-3 ${trace ? "bg-raised shadow-card" : "border-line-strong border-dashed"}`}
    >
      <span className="grid size-6 shrink-0 place-items-center rounded-md bg-active font-semibold text-xs">{name}</span>
      {trace ? (
        <>
          <div className="min-w-0 flex-1">
            <div className="flex items-center gap-1.5">
              <RunStatusIcon {...trace} />
              <Link href={tracePath(trace.traceId)} className="truncate font-medium hover:underline">
                {titleOf(trace)}
              </Link>
            </div>
            <p className="truncate text-faint text-xs">
              {[sourceOf(trace), trace.origin, formatTime(trace.startMs)].filter(Boolean).join(" · ")}
            </p>
          </div>
          <Button
            size="sm"
            variant="ghost"
            onClick={() => setParams({ [side]: undefined, pair: undefined }, { replace: false })}
          >
            Change
          </Button>
        </>
      ) : (
        <p className="wrap-anywhere line-clamp-2 text-muted">
          {error?.message ?? (isNext ? "Choose a trace below" : "Then choose this one")}
        </p>
      )}
    </section>
  );
}

/** Starts with the traces of the other side's entity or service. */
function Picker({ other, hrefOf }: { other?: TraceListing; hrefOf(trace: TraceListing): string }) {
  const [text, setText] = useState("");
  const [isNarrowed, setNarrowed] = useState(true);
  const q = useSettled(text.trim()) || undefined;
  const source =
    other && isNarrowed ? (other.entityId ? { entity: other.entityId } : { service: other.service }) : undefined;
  const widen = <Button onClick={() => setNarrowed(false)}>Show all sources</Button>;
  return (
    <>
      <FilterBar>
        <SearchBox label="Search for the trace to compare" value={text} onChange={setText} />
        {other && (
          <label className="flex items-center gap-1.5 px-1.5 text-muted">
            <input
              type="checkbox"
              checked={isNarrowed}
              onChange={() => setNarrowed(!isNarrowed)}
              className="accent-accent-solid"
            />
            Only {sourceOf(other)}
          </label>
        )}
      </FilterBar>
      <TraceList
        filter={{ ...source, q }}
        except={other?.traceId}
        empty={
          <EmptyState
            icon={SearchX}
            title="No other trace to compare"
            action={source ? widen : !q && <WaysToStart />}
          />
        }
      >
        {(trace) => <TraceRow trace={trace} q={q} hrefOf={hrefOf} />}
      </TraceList>
    </>
  );
}
