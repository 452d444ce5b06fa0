import { CircleAlert, GitCompareArrows, History, Pin, SearchX, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { RunStatus } from "../../../server/protocol/events.ts";
import type { TraceFilter, TraceListing } from "../../../server/trace/history.ts";
import { goTo, setParams, useParam } from "../../state/url.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { statusLabel } from "../../ui/run-status.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { DeleteDialog } from "./delete-dialog.tsx";
import {
  FilterBar,
  ParamSearchBox,
  ParamSelect,
  ParamToggle,
  PeriodSelect,
  SourceSelect,
  usePeriodStart,
  useSource,
} from "./filters.tsx";
import { ClearFilters, WaysToStart } from "./next-steps.tsx";
import { PinButton } from "./pin-button.tsx";
import { pathWith, tracePath } from "./queries.ts";
import { TraceList } from "./trace-list.tsx";
import { TraceRow, titleOf } from "./trace-row.tsx";

const STATUSES: RunStatus[] = ["running", "paused", "completed", "failed", "cancelled", "interrupted"];
const ON_HOVER = "opacity-0 focus-visible:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100";

function useFilter(): TraceFilter {
  const status = useParam("status");
  return {
    ...useSource(),
    q: useParam("q")?.trim() || undefined,
    status: STATUSES.find((known) => known === status),
    errors: useParam("errors") ? true : undefined,
    pinned: useParam("pinned") ? true : undefined,
    builds: useParam("builds") ? true : undefined,
    from: usePeriodStart(),
  };
}

export function HistoryPage() {
  const filter = useFilter();
  const [ticked, setTicked] = useState<TraceListing[]>([]);
  const [doomed, setDoomed] = useState<TraceListing[]>();
  const without = (gone: TraceListing[]) =>
    ticked.filter((one) => !gone.some(({ traceId }) => traceId === one.traceId));

  function rowOf(trace: TraceListing) {
    const isTicked = ticked.some(({ traceId }) => traceId === trace.traceId);
    const tick = (
      <label className="-m-2.5 flex p-2.5">
        <input
          type="checkbox"
          aria-label={`Select ${titleOf(trace)}`}
          checked={isTicked}
          onChange={() => setTicked(isTicked ? without([trace]) : [...ticked, trace])}
          className="size-3.5 accent-accent-solid"
        />
      </label>
    );
    const actions = (
      <>
        <PinButton traceId={trace.traceId} pinned={trace.pinned} className={ON_HOVER} />
        <IconButton
          size="sm"
          icon={Trash2}
          label="Delete trace"
          onClick={() => setDoomed([trace])}
          className={ON_HOVER}
        />
      </>
    );
    return (
      <TraceRow
        trace={trace}
        q={filter.q}
        hrefOf={({ traceId }, spanId) => tracePath(traceId, spanId)}
        isTicked={isTicked}
        lead={tick}
        trail={actions}
      />
    );
  }

  return (
    <>
      <PageHeader title="Traces">
        {ticked.length > 0 ? (
          <Ticked traces={ticked} onDelete={() => setDoomed(ticked)} onClear={() => setTicked([])} />
        ) : (
          <label className="ml-auto flex items-center gap-1.5 pr-1.5 text-faint text-xs">
            <input
              type="checkbox"
              checked={filter.builds ?? false}
              onChange={(event) => setParams({ builds: event.target.checked ? "1" : undefined })}
              className="accent-accent-solid"
            />
            Show workflow builds
          </label>
        )}
      </PageHeader>
      <FilterBar>
        <ParamSearchBox label="Search prompts, replies, results and errors" />
        <SourceSelect />
        <ParamSelect
          name="status"
          label="Status"
          options={[["", "Any status"], ...STATUSES.map((status): [string, string] => [status, statusLabel(status)])]}
        />
        <PeriodSelect />
        <ParamToggle name="errors" icon={CircleAlert}>
          Has errors
        </ParamToggle>
        <ParamToggle name="pinned" icon={Pin}>
          Pinned
        </ParamToggle>
      </FilterBar>
      <TraceList
        filter={filter}
        empty={<NoTraces isFiltered={Object.values({ ...filter, builds: false }).some(Boolean)} />}
      >
        {rowOf}
      </TraceList>
      {doomed && (
        <DeleteDialog
          traces={doomed}
          onClose={() => setDoomed(undefined)}
          onDeleted={() => {
            setTicked(without(doomed));
            setDoomed(undefined);
          }}
        />
      )}
    </>
  );
}

function Ticked({ traces, onDelete, onClear }: { traces: TraceListing[]; onDelete(): void; onClear(): void }) {
  const [a, b] = traces.toSorted((x, y) => x.startMs - y.startMs).map(({ traceId }) => traceId);
  return (
    <div className="ml-auto flex items-center gap-1.5">
      <span role="status" className="mr-1 truncate text-muted text-xs">
        {traces.length === 1 ? "Tick one more to compare" : `${traces.length} selected`}
      </span>
      <Button
        variant="primary"
        icon={GitCompareArrows}
        disabled={traces.length !== 2}
        onClick={() => goTo(pathWith("/compare", { a, b }))}
      >
        Compare
      </Button>
      <Button icon={Trash2} onClick={onDelete}>
        Delete
      </Button>
      <IconButton icon={X} label="Clear the selection" onClick={onClear} />
    </div>
  );
}

function NoTraces({ isFiltered }: { isFiltered: boolean }) {
  if (isFiltered) {
    return (
      <EmptyState icon={SearchX} title="No trace matches" action={<ClearFilters page="/traces" />}>
        A search finds the traces that hold every word, or a word that starts with it.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={History} title="No traces yet" action={<WaysToStart />}>
      Each run with tracing on is kept here, and so are the traces that other apps send.
    </EmptyState>
  );
}
