import { context } from "@opentelemetry/api";
import { DEVUI } from "../../protocol/workflow.ts";
import { untilAborted } from "../abort.ts";
import { attempt, type MaybeAsync } from "../maybe-async.ts";
import type { Envelope } from "./envelope.ts";
import type { EdgeGroup } from "./graph.ts";
import type { Delivery } from "./invoke.ts";
import { type Outcome, Routing } from "./routing.ts";
import type { WorkflowScope } from "./scope.ts";
import { DELIVERIES, linksTo, measure } from "./spans.ts";

/** Takes one message through one edge group. Its span ends before any target starts. */
export function route(scope: WorkflowScope, group: EdgeGroup, envelope: Envelope): MaybeAsync<Delivery[]> {
  const operation = scope.spans.start("disableEdgeGroupProcess", `edge_group.process ${group.type}`, {
    parent: scope.cycle.context,
    links: linksTo([envelope]),
    attributes: {
      "edge_group.type": group.type,
      "edge_group.id": group.id,
      "message.source_id": envelope.source,
      "message.target_id": envelope.target,
      [DEVUI.SUPERSTEP]: scope.state.superstep,
    },
  });
  const close = (outcome: Outcome): Delivery[] => {
    const [status, deliveries] = typeof outcome === "string" ? [outcome, []] : ["delivered", outcome];
    const { span } = operation;
    span.setAttribute("edge_group.delivered", status === "delivered");
    span.setAttribute("edge_group.delivery_status", status);
    if (deliveries.length > 0)
      span.setAttribute(
        DEVUI.DELIVERED_TO,
        deliveries.map(({ executor }) => executor.id),
      );
    const labels = {
      "workflow.name": scope.graph.name,
      "edge_group.type": group.type,
      "edge_group.delivery_status": status,
    };
    measure(operation, DELIVERIES, 1, labels);
    operation.end();
    return deliveries;
  };
  const routing = new Routing(scope, group, envelope, operation);
  return attempt(
    () => untilAborted(scope.signal, () => context.with(operation.context, () => routing.decide())),
    close,
    (error) => {
      operation.fail(error);
      if (operation.errorType) close("exception");
      else operation.end();
      throw error;
    },
  );
}
