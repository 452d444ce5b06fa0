import { type GraphEdge, type GraphNode, ruleOf, type Shape } from "./shape.ts";
import type { GraphState } from "./state.ts";

/** Mermaid reads markup and directives even inside quotes, so all but plain characters become entities. */
const quote = (text: string): string =>
  `"${text.replace(/\s+/g, " ").replace(/["#%&<>`\\|$]|(?<=direction) /g, (character) => `#${character.charCodeAt(0)};`)}"`;

/** A Mermaid flowchart. With a state, its edges also say what became of their messages. */
export function toMermaid(shape: Shape, state?: GraphState): string {
  // Executor ids may be keywords, such as `end`, so nodes are numbered.
  const ids = new Map<GraphNode, string>();

  function nodeLines(node: GraphNode): string[] {
    const id = `n${ids.size}`;
    ids.set(node, id);
    const label = quote(node.executor.id);
    if (node.child) return [`subgraph ${id} [${label}]`, ...linesOf(node.child), "end"];
    return [node.isStart ? `${id}([${label}])` : `${id}[${label}]`];
  }

  function edgeLine(edge: GraphEdge): string {
    const outcome = state?.edges.get(edge.key)?.outcome;
    const arrow = outcome === "delivered" ? "==>" : outcome === "failed" ? "--x" : outcome ? "-.->" : "-->";
    const label = [ruleOf(edge), outcome !== "delivered" && outcome].filter(Boolean).join(": ");
    return `${ids.get(edge.from)} ${arrow}${label && `|${quote(label)}|`} ${ids.get(edge.to)}`;
  }

  const linesOf = ({ nodes, edges }: Shape): string[] =>
    [...[...nodes.values()].flatMap(nodeLines), ...edges.map(edgeLine)].map((line) => `  ${line}`);

  return ["flowchart TD", ...linesOf(shape), ""].join("\n");
}
