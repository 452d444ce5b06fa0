import { PATH_SEPARATOR } from "../../protocol/workflow.ts";
import { ValidationError } from "../schema.ts";
import { cached } from "./definition.ts";
import type { Graph } from "./graph.ts";
import { typeOfSchema } from "./message-type.ts";

type Signature = Record<string, string>;

/**
 * What each step takes and where it leads, by path. The code of handlers and conditions is left out, so that a run
 * can go on after a fix.
 */
export const signatureOf = cached((graph: Graph): Signature => {
  const steps = [...graph.executors.values()].flatMap(({ id, type, input, graph: child }) => {
    const edges = (graph.outgoing.get(id) ?? []).map(({ type, targets, conditions, select }) => {
      const ends = targets.map((target, index) => (conditions?.[index] || select ? `${target.id}?` : target.id));
      return `${type.replace("EdgeGroup", "")}(${ends.join(", ")})`;
    });
    const role = id === graph.start.id ? `start ${type}` : type;
    const nested = Object.entries(child ? signatureOf(child) : {});
    return [
      [id, `${role} of ${typeOfSchema(input)} to ${edges.sort().join(" and ") || "nothing"}`],
      ...nested.map(([path, step]) => [id + PATH_SEPARATOR + path, step]),
    ];
  });
  return Object.fromEntries(steps);
});

export function checkSignature(graph: Graph, saved: Signature = {}): void {
  const before = new Map(Object.entries(saved));
  const now = new Map(Object.entries(signatureOf(graph)));
  const onlyIn = (steps: typeof now, others: typeof now) => [...steps.keys()].filter((path) => !others.has(path));
  const changed = [...now.keys()].filter((path) => before.has(path) && before.get(path) !== now.get(path));
  const differences = [
    ...onlyIn(before, now).map((path) => [path, "was removed"]),
    ...onlyIn(now, before).map((path) => [path, "is new"]),
    ...changed.map((path) => [path, `was [${before.get(path)}] and is now [${now.get(path)}]`]),
  ];
  if (differences.length === 0) return;
  const listed = differences.slice(0, 5).map(([path, how]) => `the step "${path}" ${how}`);
  throw new ValidationError(
    `The workflow has changed since this checkpoint: ${listed.join("; ")}. Undo the change, or start a new run.`,
    differences[0][0],
  );
}
