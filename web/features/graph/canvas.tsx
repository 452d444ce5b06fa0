import "@xyflow/react/base.css";
import { Background, ReactFlow, useReactFlow, ViewportPortal } from "@xyflow/react";
import {
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { itemAfter } from "./arrow-keys.ts";
import { closeUp, fitsLegibly, isReadable, LEGIBLE, MIN_ZOOM, overview } from "./camera.ts";
import { EdgeLabel, Lines } from "./edges.tsx";
import { ExecutorCard } from "./executor-card.tsx";
import { centreOf, type Size } from "./geometry.ts";
import { CARD_HEIGHT, type Item, type Layout } from "./layout.ts";
import { type Scene, SceneContext } from "./scene.ts";
import { Sketch } from "./sketch.tsx";
import { useWindow } from "./use-window.ts";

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

/** React Flow pans and zooms. The cards and edge labels in view lie on it, and their lines are one SVG beneath them. */
export function Canvas({ layout, pane, scene, action, runKey, onClear }: CanvasProps) {
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const hasMoved = useRef(false);
  const [isReady, setReady] = useState(false);
  const [focused, setFocused] = useState<string>();
  const byKey = useMemo(() => new Map(layout.items.map((item) => [item.key as string | undefined, item])), [layout]);
  const { items, lines, isSketch } = useWindow(layout, pane);
  const selected = byKey.get([...scene.selected].find((key) => byKey.has(key)));
  const tabStop = byKey.get(focused) ?? selected ?? layout.items[0];

  function reveal(item: Item | undefined): void {
    const view = flow.getViewport();
    const box = item?.node && item.isOpen ? { ...item, width: Math.min(item.width, 200), height: CARD_HEIGHT } : item;
    if (!box || isReadable(box, view, pane)) return;
    const next = closeUp(box, layout, pane, view.zoom);
    // A glide over a long way shows nothing, and has to draw all that it passes.
    const isNear = Math.abs(next.x - view.x) < pane.width && Math.abs(next.y - view.y) < pane.height;
    flow.setViewport(next, { duration: isNear ? 200 : 0, interpolate: "linear" });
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
    // Being the tab stop puts it in the page, wherever it is.
    flushSync(() => setFocused(next.key));
    frame.current?.querySelector<HTMLElement>(`[data-key="${CSS.escape(next.key)}"]`)?.focus({ preventScroll: true });
  }

  function onPaneClick({ target, clientX, clientY }: MouseEvent): void {
    if ((target as Element).closest("button, [data-edge]")) return;
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    const distanceTo = (item: Item) => Math.hypot(centreOf(item).x - x, centreOf(item).y - y);
    if (isSketch) reveal(layout.items.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a)));
    else onClear();
  }

  return (
    <SceneContext value={{ ...scene, tabStop: tabStop.key }}>
      <ReactFlow
        ref={frame}
        aria-label="Executors and edges. Arrow keys move between them."
        className={isReady ? "bg-transparent!" : "invisible"}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        panOnScroll
        zoomOnDoubleClick={false}
        minZoom={MIN_ZOOM}
        maxZoom={1.6}
        proOptions={{ hideAttribution: true }}
        onInit={() => setReady(true)}
        onMoveStart={(event) => {
          if (event) hasMoved.current = true;
        }}
        onPaneClick={onPaneClick}
        onKeyDown={onKeyDown}
        onFocus={({ target }) => {
          const item = byKey.get(target.dataset.key ?? target.parentElement?.querySelector("button")?.dataset.key);
          if (item) setFocused(item.key);
          if (target.matches(":focus-visible")) reveal(item);
        }}
      >
        <Background gap={18} color="var(--color-line-strong)" bgColor="transparent" />
        {isSketch && <Sketch layout={layout} />}
        <ViewportPortal>
          <Lines lines={lines} />
          {[...new Set([...items, tabStop])].map((item) => (
            <div
              key={item.key}
              style={{ left: item.x, top: item.y, width: item.width, height: item.height }}
              className="absolute"
            >
              {item.node ? <ExecutorCard item={item} /> : <EdgeLabel item={item} />}
            </div>
          ))}
        </ViewportPortal>
      </ReactFlow>
    </SceneContext>
  );
}
