import clsx from "clsx";
import { memo, useId } from "react";
import type { Outcome } from "../../../server/trace/graph/activity.ts";
import { type GraphEdge, ruleOf } from "../../../server/trace/graph/shape.ts";
import { type EdgeState, type GraphState, OUTCOMES } from "../../../server/trace/graph/state.ts";
import { formatNumber } from "../../ui/format.ts";
import type { Item, Line } from "./layout.ts";
import { EDGE_LOOKS, UNUSED_TONE } from "./looks.ts";
import { type Scene, useScene } from "./scene.ts";

type EdgeItem = Extract<Item, { edge: GraphEdge }>;

/** While a superstep is shown, what happened before it steps back. */
const isEarlier = ({ deliveries, outcome }: EdgeState, { step }: GraphState): boolean =>
  step !== undefined && outcome !== "buffered" && (deliveries.at(-1)?.step ?? step) < step;

export function Lines({ lines }: { lines: Line[] }) {
  const { state, selected, choose } = useScene();
  const arrow = useId();
  // Of lines that look the same, one is enough.
  const strokes = new Map<string, StrokeProps>();
  for (const line of lines) {
    const own = state.edges.get(line.edge.key) as EdgeState;
    const look = { outcome: own.outcome, isSelected: selected.has(line.edge.key), isEarlier: isEarlier(own, state) };
    strokes.set(Object.values(look) + line.path, { line, arrow, ...look });
  }
  // Where lines merge, the most telling lies on top.
  const depthOf = ({ outcome }: StrokeProps) => [...OUTCOMES, undefined].indexOf(outcome);
  const chooseEdge = (key?: string) => {
    const line = lines.find(({ edge }) => edge.key === key);
    if (line) choose(line);
  };
  return (
    <svg
      aria-hidden
      className="absolute -z-1 size-px overflow-visible"
      fill="none"
      strokeLinecap="round"
      onClick={({ target }) => chooseEdge((target as SVGElement).dataset.edge)}
    >
      {[...OUTCOMES, undefined].map((outcome) => (
        <marker
          key={outcome ?? ""}
          id={arrow + (outcome ?? "")}
          orient="auto"
          markerUnits="userSpaceOnUse"
          overflow="visible"
          className={outcome ? EDGE_LOOKS[outcome].tone : UNUSED_TONE}
        >
          {/* Only a message that got through ends in an arrow. */}
          {outcome && outcome !== "delivered" ? (
            <path d="M1 -4.5V4.5" stroke="currentColor" strokeWidth={2} />
          ) : (
            <path d="M-0.5 -4L6.5 0L-0.5 4Z" fill="currentColor" />
          )}
        </marker>
      ))}
      {[...strokes.values()]
        .sort((a, b) => depthOf(b) - depthOf(a))
        .map((props) => (
          <Stroke key={props.line.edge.key} {...props} />
        ))}
    </svg>
  );
}

interface StrokeProps {
  line: Line;
  arrow: string;
  outcome?: Outcome;
  isSelected: boolean;
  isEarlier: boolean;
}

const Stroke = memo(({ line: { edge, path }, arrow, outcome, isSelected, isEarlier }: StrokeProps) => {
  const { tone = UNUSED_TONE, width = 1.25, dashes = undefined } = outcome ? EDGE_LOOKS[outcome] : {};
  return (
    <g className={clsx(tone, isEarlier && "opacity-35")}>
      <path
        d={path}
        data-edge={edge.key}
        strokeWidth={10}
        pointerEvents="stroke"
        className={clsx(
          "cursor-pointer",
          isSelected ? "stroke-accent/20" : "stroke-transparent hover:stroke-accent/10",
        )}
      />
      <path
        d={path}
        stroke="currentColor"
        strokeWidth={width}
        strokeDasharray={dashes}
        markerEnd={`url(#${arrow}${outcome ?? ""})`}
      />
    </g>
  );
});

/** Such as `2 delivered, 1 dropped`. */
export const tally = ({ counts }: EdgeState): string =>
  OUTCOMES.flatMap((outcome) => (counts[outcome] > 0 ? [`${formatNumber(counts[outcome])} ${outcome}`] : [])).join(
    ", ",
  );

export function EdgeLabel({ item }: { item: EdgeItem }) {
  const { state, selected, tabStop, choose } = useScene();
  const own = state.edges.get(item.key) as EdgeState;
  const { outcome, counts, deliveries } = own;
  return (
    <Label
      item={item}
      outcome={outcome}
      {...counts}
      summary={deliveries.length > 1 ? tally(own) : outcome}
      isEarlier={isEarlier(own, state)}
      isSelected={selected.has(item.key)}
      isTabStop={tabStop === item.key}
      choose={choose}
    />
  );
}

interface LabelProps
  extends Pick<StrokeProps, "outcome" | "isSelected" | "isEarlier">,
    Pick<Scene, "choose">,
    Record<Outcome, number> {
  item: EdgeItem;
  summary?: string;
  isTabStop: boolean;
}

const Label = memo(({ item, outcome, summary, isEarlier, isSelected, isTabStop, choose, ...counts }: LabelProps) => {
  const { edge, key } = item;
  const rule = ruleOf(edge);
  const look = outcome && EDGE_LOOKS[outcome];
  const name = [`${edge.from.path} to ${edge.to.path}`, summary].filter(Boolean).join(", ");
  const isBare = !look && !rule;
  const present = OUTCOMES.filter((each) => counts[each] > 0);
  const isCounted = present.reduce((sum, each) => sum + counts[each], 0) > 1;
  return (
    // Counts make a label wider than its place. That of a self-loop must not grow over its card.
    <div className={clsx("flex size-full items-center", item.isBeside ? "justify-start" : "justify-center")}>
      <button
        type="button"
        data-key={key}
        tabIndex={isTabStop ? 0 : -1}
        aria-label={name}
        aria-pressed={isSelected}
        title={[name, edge.condition].filter(Boolean).join("\n")}
        onClick={() => choose(item)}
        className={clsx(
          "pointer-events-auto flex h-5 min-w-5 shrink-0 items-center justify-center gap-1 rounded-full text-2xs tabular-nums",
          !isBare && "border bg-raised hover:bg-hover",
          look && !isEarlier ? `${look.tone} border-current/45` : "border-line-strong text-faint",
          outcome === "dropped" && "border-dashed",
          (rule || isCounted) && "px-1.5",
          !isCounted && "flex-row-reverse",
          isSelected && "outline-2 outline-accent outline-offset-1",
        )}
      >
        {rule && (
          <span
            style={{ maxWidth: item.width - 30 }}
            className={clsx("truncate", outcome !== "dropped" && !isEarlier && "text-muted")}
          >
            {rule}
          </span>
        )}
        {present.map((each) => {
          const { icon: Icon, tone } = EDGE_LOOKS[each];
          return (
            <span key={each} className={clsx("flex items-center gap-0.5 font-medium", !isEarlier && tone)}>
              <Icon className="size-3" strokeWidth={2.5} />
              {isCounted && formatNumber(counts[each])}
            </span>
          );
        })}
      </button>
    </div>
  );
});
