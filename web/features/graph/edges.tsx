import clsx from "clsx";
import { memo, useId } from "react";
import type { Outcome } from "../../../server/trace/graph/activity.ts";
import { type GraphEdge, ruleOf } from "../../../server/trace/graph/shape.ts";
import { type EdgeState, type GraphState, OUTCOMES } from "../../../server/trace/graph/state.ts";
import { formatNumber } from "../../ui/format.ts";
import type { Item, Layout, Line } from "./layout.ts";
import { EDGE_LOOKS } from "./looks.ts";
import { type Scene, useScene } from "./scene.ts";

const UNUSED_TONE = "text-faint/45";

/** While a superstep is shown, what happened before it steps back. */
const isEarlier = ({ deliveries, outcome }: EdgeState, { step }: GraphState): boolean =>
  step !== undefined && outcome !== "buffered" && (deliveries.at(-1)?.step ?? step) < step;

export function Lines({ layout }: { layout: Layout }) {
  const { state, selected, choose } = useScene();
  const arrow = useId();
  const chooseEdge = (key?: string) => {
    const item = layout.items.find((item) => item.edge && item.key === key);
    if (item) choose(item);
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
      {layout.lines.map((line) => {
        const { key } = line.edge;
        const own = state.edges.get(key) as EdgeState;
        const props = { line, arrow, outcome: own.outcome, isSelected: selected.has(key) };
        return <Stroke key={key} {...props} isEarlier={isEarlier(own, state)} />;
      })}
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

const Stroke = memo(({ line: { edge, path, origin }, arrow, outcome, isSelected, isEarlier }: StrokeProps) => {
  const { tone = UNUSED_TONE, width = 1.25, dashes = undefined } = outcome ? EDGE_LOOKS[outcome] : {};
  return (
    <g transform={`translate(${origin.x} ${origin.y})`} className={clsx(tone, isEarlier && "opacity-35")}>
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

export function EdgeLabel({ data: item }: { data: Item & { edge: GraphEdge } }) {
  const { state, selected, tabStop, choose } = useScene();
  const own = state.edges.get(item.key) as EdgeState;
  const { outcome, counts, deliveries } = own;
  const count = outcome && formatNumber(counts[outcome]);
  const isMixed = outcome && counts[outcome] < deliveries.length;
  return (
    <Label
      item={item}
      outcome={outcome}
      count={isMixed ? `${count}/${formatNumber(deliveries.length)}` : deliveries.length > 1 ? count : undefined}
      summary={deliveries.length > 1 ? tally(own) : outcome}
      isEarlier={isEarlier(own, state)}
      isSelected={selected.has(item.key)}
      isTabStop={tabStop === item.key}
      choose={choose}
    />
  );
}

interface LabelProps extends Pick<StrokeProps, "outcome" | "isSelected" | "isEarlier">, Pick<Scene, "choose"> {
  item: Item & { edge: GraphEdge };
  count?: string;
  summary?: string;
  isTabStop: boolean;
}

const Label = memo(({ item, outcome, count, summary, isEarlier, isSelected, isTabStop, choose }: LabelProps) => {
  const { edge, key } = item;
  const rule = ruleOf(edge);
  const look = outcome && EDGE_LOOKS[outcome];
  const name = [`${edge.from.path} to ${edge.to.path}`, summary].filter(Boolean).join(", ");
  const isBare = !look && !rule;
  return (
    <div className="flex size-full items-center justify-center">
      <button
        type="button"
        data-key={key}
        tabIndex={isTabStop ? 0 : -1}
        aria-label={name}
        aria-pressed={isSelected}
        title={[name, edge.condition].filter(Boolean).join("\n")}
        onClick={() => choose(item)}
        className={clsx(
          "pointer-events-auto flex h-5 min-w-5 items-center justify-center gap-1 rounded-full text-2xs tabular-nums",
          !isBare && "border bg-raised hover:bg-hover",
          look && !isEarlier ? `${look.tone} border-current/45` : "border-line-strong text-faint",
          outcome === "dropped" && "border-dashed",
          (rule || count) && "px-1.5",
          !rule && "shrink-0",
          isSelected && "outline-2 outline-accent outline-offset-1",
        )}
      >
        {look && <look.icon className="size-3" strokeWidth={2.5} />}
        {count && <span className="font-medium">{count}</span>}
        {rule && <span className={clsx("truncate", outcome !== "dropped" && !isEarlier && "text-muted")}>{rule}</span>}
      </button>
    </div>
  );
});
