import { useReactFlow } from "@xyflow/react";
import { Minus, Plus, Scan } from "lucide-react";
import { toMermaid } from "../../../server/trace/graph/mermaid.ts";
import type { GraphNode, Shape } from "../../../server/trace/graph/shape.ts";
import type { GraphState } from "../../../server/trace/graph/state.ts";
import { IconButton } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { overview } from "./camera.ts";
import { Finder } from "./finder.tsx";
import type { Size } from "./geometry.ts";

interface ToolsProps {
  shape: Shape;
  state: GraphState;
  layout: Size;
  pane: Size;
  onFind(node: GraphNode): void;
}

const GLIDE = { duration: 150, interpolate: "linear" } as const;

export function Tools({ shape, state, layout, pane, onFind }: ToolsProps) {
  const flow = useReactFlow();
  return (
    <div className="flex shrink-0">
      <Finder shape={shape} state={state} onFind={onFind} />
      <IconButton size="sm" icon={Minus} label="Zoom out" onClick={() => flow.zoomOut(GLIDE)} />
      <IconButton size="sm" icon={Plus} label="Zoom in" onClick={() => flow.zoomIn(GLIDE)} />
      <IconButton
        size="sm"
        icon={Scan}
        label="Show the whole graph"
        onClick={() => flow.setViewport(overview(layout, pane), GLIDE)}
      />
      <CopyButton label="Copy as Mermaid" text={() => toMermaid(shape, state)} />
    </div>
  );
}
