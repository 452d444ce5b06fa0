import { useReactFlow } from "@xyflow/react";
import { Minus, Plus, Scan, Search } from "lucide-react";
import { toMermaid } from "../../../server/trace/graph/mermaid.ts";
import { allNodes, type GraphNode, type Shape } from "../../../server/trace/graph/shape.ts";
import type { GraphState } from "../../../server/trace/graph/state.ts";
import { IconButton } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { overview } from "./camera.ts";
import type { Size } from "./geometry.ts";
import { NODE_LOOKS } from "./looks.ts";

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
      <Menu trigger={<IconButton size="sm" icon={Search} label="Go to an executor" />}>
        <Executors shape={shape} state={state} onFind={onFind} />
      </Menu>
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

/** A component of its own, so that a closed menu costs nothing. Typing a name jumps to it. */
function Executors({ shape, state, onFind }: Pick<ToolsProps, "shape" | "state" | "onFind">) {
  return allNodes(shape).map((node) => (
    <MenuItem
      key={node.path}
      icon={NODE_LOOKS[state.nodes.get(node.path)?.status ?? "idle"].icon}
      onSelect={() => onFind(node)}
    >
      {node.path}
    </MenuItem>
  ));
}
