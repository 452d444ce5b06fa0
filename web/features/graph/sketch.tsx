import { useViewport } from "@xyflow/react";
import { useMemo } from "react";
import { append } from "../../../server/trace/graph/activity.ts";
import type { GraphState } from "../../../server/trace/graph/state.ts";
import type { Layout } from "./layout.ts";
import { EDGE_LOOKS, NODE_LOOKS, UNUSED_TONE } from "./looks.ts";
import { useScene } from "./scene.ts";

/** The last lies on top, so that one failure among thousands shows. */
const DEPTHS = ["text-success", "text-warning", "text-accent", "text-danger"];

/** A large graph from afar: one path for all the lines of a colour, and one for all such cards. */
export function Sketch({ layout }: { layout: Layout }) {
  const { state } = useScene();
  const { x, y, zoom } = useViewport();
  const [lines, cards] = useMemo(() => [linesOf(layout, state), cardsOf(layout, state)], [layout, state]);
  return (
    <svg aria-hidden className="pointer-events-none absolute size-full **:[vector-effect:non-scaling-stroke]">
      <g transform={`translate(${x} ${y}) scale(${zoom})`}>
        <g fill="none" strokeOpacity={0.5}>
          {lines}
        </g>
        <g fillOpacity={0.25} strokeWidth={1.5}>
          {cards}
        </g>
      </g>
    </svg>
  );
}

function linesOf({ lines }: Layout, { edges }: GraphState) {
  const byTone = new Map<string, string[]>();
  for (const { edge, path } of lines) {
    const outcome = edges.get(edge.key)?.outcome;
    append(byTone, outcome ? EDGE_LOOKS[outcome].tone : UNUSED_TONE, path);
  }
  return pathsOf(byTone);
}

function cardsOf({ items }: Layout, { nodes }: GraphState) {
  const byTone = new Map<string, string[]>();
  for (const item of items) {
    if (!item.node || item.isOpen) continue;
    const { x, y, width, height, key } = item;
    const status = nodes.get(key)?.status ?? "idle";
    const tone = status === "idle" ? UNUSED_TONE : NODE_LOOKS[status].tone.replace("animate-spin ", "");
    append(byTone, tone, `M${x} ${y}h${width}v${height}h${-width}z`);
  }
  return pathsOf(byTone, "currentColor");
}

const pathsOf = (byTone: Map<string, string[]>, fill?: string) =>
  [...byTone]
    .sort(([a], [b]) => DEPTHS.indexOf(a) - DEPTHS.indexOf(b))
    .map(([tone, paths]) => <path key={tone} className={tone} stroke="currentColor" fill={fill} d={paths.join("")} />);
