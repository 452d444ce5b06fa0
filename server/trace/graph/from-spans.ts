import { DEVUI } from "../../protocol/workflow.ts";
import type { SpanRow } from "../row.ts";
import { numberAt } from "../span.ts";
import type { SpanNode } from "../tree.ts";
import { type Activity, append, noActivity, type Visit } from "./activity.ts";
import { Router } from "./router.ts";
import type { GraphNode, Shape } from "./shape.ts";

/** What the spans around a span say about it. */
interface Place {
  /** The workflow that it is part of. Absent inside an executor that is not a sub-workflow. */
  shape?: Shape;
  /** The executor call that it is inside. */
  caller?: { node: GraphNode; step: number };
}

function statusOf({ error, endMs, tags }: SpanRow): Visit["status"] {
  if (tags?.["devui.cancelled"]) return "stopped";
  return error ? "failed" : endMs === undefined ? "running" : "completed";
}

/** Reads the spans below `roots`. It needs only the standard attributes and links; `devui.*` ones sharpen it. */
export function activityFromSpans(shape: Shape, roots: readonly SpanNode[]): Activity {
  const activity = noActivity();
  const router = new Router(activity.deliveries);
  const stepOfSend = new Map<string, number>();
  /** Where supersteps are not recorded: the one in which this cycle's input or answers arrive. */
  let firstStep = 1;

  /** A message arrives in the superstep after the one that sent it. */
  function stepOf({ tags = {} }: SpanRow, { caller }: Place, sendIds: (string | undefined)[]): number {
    const after = (step: number, sendId = "") => Math.max(step, (stepOfSend.get(sendId) ?? 0) + 1);
    const step = caller?.step ?? numberAt(tags, DEVUI.SUPERSTEP) ?? sendIds.reduce(after, firstStep);
    activity.lastStep = Math.max(activity.lastStep, step);
    return step;
  }

  /** Takes in a span, and gives the place of its children. */
  function read(row: SpanRow, place: Place): Place {
    const { shape, caller } = place;
    if (row.name === "message.send" && caller) {
      stepOfSend.set(row.id, caller.step);
      router.noteSend(caller.node, row.id);
    }
    if (row.category === "workflow" && !caller) firstStep = activity.lastStep + 1;
    if (row.category === "routing" && shape) router.noteRouting(shape, row, (sendId) => stepOf(row, place, [sendId]));
    if (row.category !== "executor") return place;

    const node = shape?.nodes.get(row.subject ?? "");
    if (!node) return {};
    const sendIds = row.links?.map(({ spanId }) => spanId) ?? [];
    const step = stepOf(row, place, sendIds);
    append(activity.visits, node.path, {
      step,
      status: statusOf(row),
      row,
      hasAsked: row.tags?.[DEVUI.PAUSED] === true,
    });
    router.noteReceipt(node, sendIds);
    return { shape: node.child, caller: { node, step } };
  }

  const stack = roots.toReversed().map((span): [SpanNode, Place] => [span, { shape }]);
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [{ row, children }, place] = next;
    const inner = read(row, place);
    for (let i = children.length - 1; i >= 0; i--) stack.push([children[i], inner]);
  }
  router.settle();
  return activity;
}
