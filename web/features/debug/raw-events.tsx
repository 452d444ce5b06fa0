import clsx from "clsx";
import { useMemo, useState } from "react";
import { isDelta, type RunEvent } from "../../../server/protocol/events.ts";
import { useRun } from "../../state/use-run.ts";
import { Button } from "../../ui/button.tsx";
import { JsonView } from "../../ui/code-view.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { formatCount } from "../../ui/format.ts";
import { Nothing, Sections } from "../inspector/section.tsx";
import { MasterDetail } from "./master-detail.tsx";
import type { OpenTrace } from "./open-trace.ts";
import { VirtualList } from "./virtual-list.tsx";

const PREVIEW_LENGTH = 200;

/** Where each line starts in the log. When joined, the deltas that follow each other in one part make one line. */
function lineStarts(events: readonly RunEvent[], joinsDeltas: boolean): number[] {
  const starts: number[] = [];
  events.forEach((event, index) => {
    const previous = events[index - 1];
    const continues = previous && isDelta(event) && isDelta(previous) && event.partId === previous.partId;
    if (!joinsDeltas || !continues) starts.push(index);
  });
  return starts;
}

function previewOf(events: RunEvent[]): string {
  const { type: _, ...fields } = events[0];
  const text = events.every(isDelta) ? events.map((delta) => delta.text).join("") : JSON.stringify(fields);
  return text.slice(0, PREVIEW_LENGTH);
}

const isFailure = (event: RunEvent) => "error" in event && event.error !== undefined;

/** A run's log, as it is stored. */
export function RawEvents({ trace: { run } }: { trace: OpenTrace }) {
  const { events, view } = useRun(run?.id);
  const [joinsDeltas, setJoinsDeltas] = useState(true);
  const [selectedStart, setSelectedStart] = useState(-1);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the log grows in place
  const starts = useMemo(() => lineStarts(events, joinsDeltas), [events, view.seq, joinsDeltas]);
  const endOf = (line: number) => starts[line + 1] ?? view.seq;
  const selected = starts.findLastIndex((start) => start <= selectedStart);
  const [from, to] = selected < 0 ? [0, 0] : [starts[selected], endOf(selected)];
  const shown = useMemo(() => (to - from === 1 ? events[from] : events.slice(from, to)), [events, from, to]);

  const detail =
    selected < 0 ? (
      <Sections>
        <Nothing>Select an event to see it in full.</Nothing>
      </Sections>
    ) : (
      <JsonView value={shown} className="h-full" />
    );
  return (
    <MasterDetail detail={detail}>
      <div className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-1.5 pl-3 text-faint text-xs">
          <span className="flex-1">{formatCount(view.seq, "event")}</span>
          <Button size="sm" variant="ghost" aria-pressed={joinsDeltas} onClick={() => setJoinsDeltas(!joinsDeltas)}>
            Join deltas
          </Button>
          <CopyButton label="Copy all events" text={() => JSON.stringify(events, null, 2)} />
        </div>
        <VirtualList
          label="Events"
          count={starts.length}
          selected={selected}
          onSelect={(line) => setSelectedStart(starts[line])}
        >
          {(line) => {
            const start = starts[line];
            const count = endOf(line) - start;
            return (
              <>
                <span className="min-w-5 text-right text-2xs text-faint tabular-nums">{start + 1}</span>
                <span className={clsx("shrink-0 font-mono", isFailure(events[start]) && "text-danger")}>
                  {events[start].type}
                  {count > 1 && <span className="text-faint"> ×{count}</span>}
                </span>
                <span className="truncate font-mono text-2xs text-faint">
                  {previewOf(events.slice(start, start + Math.max(1, Math.min(count, PREVIEW_LENGTH))))}
                </span>
              </>
            );
          }}
        </VirtualList>
      </div>
    </MasterDetail>
  );
}
