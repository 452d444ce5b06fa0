import { useEffect, useMemo, useState } from "react";
import { allEdges, allNodes, type GraphEdge, type GraphNode, type Shape } from "../../../server/trace/graph/shape.ts";
import { type Layout, layoutsOf } from "./layout.ts";

/** Executors and edges together. Up to here, a layout takes less time than starting a worker. */
const QUICK_ITEMS = 50;

/** What a worker sends are copies. This points them at the shape's own nodes and edges again. */
function adopt(layouts: Layout[], shape: Shape): Layout[] {
  const nodes = new Map(allNodes(shape).map((node) => [node.path, node]));
  const edges = new Map(allEdges(shape).map((edge) => [edge.key, edge]));
  for (const part of layouts.flatMap(({ items, lines }) => [...items, ...lines])) {
    if (part.edge) part.edge = edges.get(part.edge.key) as GraphEdge;
    else part.node = nodes.get(part.node.path) as GraphNode;
  }
  return layouts;
}

/** A large graph is laid out off the main thread. Meanwhile it keeps its last layouts, or has none yet. */
export function useLayouts(shape: Shape, open: ReadonlySet<string>): Layout[] | undefined {
  const quick = useMemo(
    () => (allNodes(shape).length + allEdges(shape).length <= QUICK_ITEMS ? layoutsOf(shape, open) : undefined),
    [shape, open],
  );
  const [done, setDone] = useState<{ shape: Shape; layouts?: Layout[]; error?: Error }>();
  useEffect(() => {
    if (quick) return;
    const worker = new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => {
      setDone({ shape, layouts: adopt(data, shape) });
      worker.terminate();
    };
    worker.onerror = ({ message = "Its layout code did not load." }) => setDone({ shape, error: new Error(message) });
    worker.postMessage({ shape, open });
    return () => worker.terminate();
  }, [quick, shape, open]);
  const own = done?.shape === shape ? done : undefined;
  if (own?.error) throw own.error;
  return quick ?? own?.layouts;
}
