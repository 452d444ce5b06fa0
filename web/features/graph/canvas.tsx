import "@xyflow/react/base.css";
import { Background, type Node, ReactFlow, useReactFlow, ViewportPortal } from "@xyflow/react";
import { type KeyboardEvent, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { itemAfter } from "./arrow-keys.ts";
import { closeUp, fitsLegibly, isReadable, LEGIBLE, overview } from "./camera.ts";
import { EdgeLabel, Lines } from "./edges.tsx";
import { ExecutorCard } from "./executor-card.tsx";
import type { Size } from "./geometry.ts";
import { CARD_HEIGHT, type Item, type Layout } from "./layout.ts";
import { type Scene, SceneContext } from "./scene.ts";

const NODE_TYPES = { executor: ExecutorCard, label: EdgeLabel };

interface CanvasProps {
  layout: Layout;
  pane: Size;
  scene: Omit<Scene, "tabStop">;
  /** The key of the item where the run is. The view follows it until the user moves the view. */
  action?: string;
  /** Each run is followed afresh. */
  runKey?: string;
  onClear(): void;
}

/** React Flow pans and zooms. Cards and edge labels are its nodes, and the lines are one SVG beneath them. */
export function Canvas({ layout, pane, scene, action, runKey, onClear }: CanvasProps) {
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const hasMoved = useRef(false);
  const [isReady, setReady] = useState(false);
  const [focused, setFocused] = useState<string>();
  const byKey = useMemo(() => new Map(layout.items.map((item) => [item.key as string | undefined, item])), [layout]);
  const nodes = useMemo(() => layout.items.map(toFlowNode), [layout]);
  const selected = byKey.get([...scene.selected].find((key) => byKey.has(key)));
  const tabStop = (byKey.get(focused) ?? selected ?? layout.items[0]).key;

  function reveal(item: Item | undefined, duration = 200): void {
    const view = flow.getViewport();
    const box = item?.node && item.isOpen ? { ...item, width: Math.min(item.width, 200), height: CARD_HEIGHT } : item;
    if (!box || isReadable(box, view, pane)) return;
    flow.setViewport(closeUp(box, layout, pane, view.zoom), { duration, interpolate: "linear" });
  }
  const frameGraph = useEffectEvent(() => {
    const focus = selected ?? byKey.get(focused) ?? byKey.get(action) ?? layout.items[0];
    if (fitsLegibly(layout, pane)) flow.setViewport(overview(layout, pane));
    else flow.setViewport(closeUp(focus, layout, pane, hasMoved.current ? flow.getZoom() : 0));
  });
  const show = useEffectEvent((key?: string) => isReady && reveal(byKey.get(key)));

  // biome-ignore lint/correctness/useExhaustiveDependencies: these are the changes that call for a new view
  useLayoutEffect(() => void (isReady && frameGraph()), [isReady, layout, pane.width, pane.height]);
  useEffect(() => void show(selected?.key), [selected?.key]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another run is the reason
  useEffect(() => {
    hasMoved.current = false;
  }, [runKey]);
  useEffect(() => {
    // Someone who has zoomed out wants to see the whole.
    if (!hasMoved.current && !selected && flow.getZoom() >= LEGIBLE) show(action);
  }, [action, selected, flow]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target } = event;
    if (key === "Escape") onClear();
    const current = byKey.get((target as HTMLElement).dataset.key);
    const next = current && !event.altKey && !event.metaKey && itemAfter(current, key, layout);
    if (!next) return;
    event.preventDefault();
    frame.current?.querySelector<HTMLElement>(`[data-key="${CSS.escape(next.key)}"]`)?.focus({ preventScroll: true });
  }

  return (
    <SceneContext value={{ ...scene, tabStop }}>
      <ReactFlow
        ref={frame}
        aria-label="Executors and edges. Arrow keys move between them."
        className={isReady ? "bg-transparent" : "invisible"}
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        panOnScroll
        zoomOnDoubleClick={false}
        minZoom={0.01}
        maxZoom={1.6}
        proOptions={{ hideAttribution: true }}
        onInit={() => setReady(true)}
        onMoveStart={(event) => {
          if (event) hasMoved.current = true;
        }}
        onPaneClick={({ target }) => !(target as Element).closest("button, [data-edge]") && onClear()}
        onKeyDown={onKeyDown}
        onFocus={({ target }) => {
          const item = byKey.get(target.dataset.key ?? target.parentElement?.querySelector("button")?.dataset.key);
          if (item) setFocused(item.key);
          if (target.matches(":focus-visible")) reveal(item);
        }}
      >
        <Background gap={18} color="var(--color-line-strong)" bgColor="transparent" />
        <ViewportPortal>
          <Lines layout={layout} />
        </ViewportPortal>
      </ReactFlow>
    </SceneContext>
  );
}

function toFlowNode(item: Item): Node {
  const { x, y, width, height, key, node } = item;
  return { id: key, type: node ? "executor" : "label", position: { x, y }, width, height, data: item };
}
