import { type GraphState, OUTCOMES } from "../../../server/trace/graph/state.ts";
import { formatNumber } from "../../ui/format.ts";
import { EDGE_LOOKS } from "./looks.ts";

/** Names the kinds of line on the graph, and counts their messages. */
export function Legend({
  state,
  isTraced,
  forkedAfter,
}: {
  state: GraphState;
  isTraced: boolean;
  forkedAfter: number;
}) {
  const edges = [...state.edges.values()];
  return (
    <ul
      aria-label="Deliveries"
      className="flex min-h-6 shrink-0 flex-wrap items-center gap-x-3 px-3 pt-2 text-2xs text-faint"
    >
      {!isTraced && <li>Tracing was off, so the edges do not show what they delivered.</li>}
      {forkedAfter > 0 && <li>Forked after superstep {formatNumber(forkedAfter)}; earlier work is not shown.</li>}
      {OUTCOMES.map((outcome) => {
        const count = edges.reduce((sum, { counts }) => sum + counts[outcome], 0);
        const { tone, width, dashes } = EDGE_LOOKS[outcome];
        return (
          count > 0 && (
            <li key={outcome} className="flex items-center gap-1.5 tabular-nums">
              <svg aria-hidden width={22} height={4} className={tone}>
                <path
                  d="M2 2H20"
                  stroke="currentColor"
                  strokeLinecap="round"
                  strokeWidth={width}
                  strokeDasharray={dashes}
                />
              </svg>
              {formatNumber(count)} {outcome}
            </li>
          )
        );
      })}
    </ul>
  );
}
