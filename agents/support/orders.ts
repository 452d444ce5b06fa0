// A stand-in for a shop's order service.
import { setTimeout as sleep } from "node:timers/promises";

export interface Order {
  id: string;
  item: string;
  totalEur: number;
  status: "delivered" | "in transit" | "refunded";
}

const ORDERS: Order[] = [
  { id: "A-1001", item: "Trail running shoes", totalEur: 129, status: "delivered" },
  { id: "A-1002", item: "Pour-over kettle", totalEur: 64.5, status: "in transit" },
  { id: "A-1003", item: "Noise-cancelling headphones", totalEur: 249, status: "delivered" },
];

class OrderServiceError extends Error {}

let archiveRequests = 0;

function find(id: string): Order {
  const order = ORDERS.find((candidate) => candidate.id === id.toUpperCase());
  if (!order) throw new OrderServiceError(`There is no order ${id}`);
  return order;
}

/** A-1003 lies in a slow archive, where every other request times out. */
export async function fetchOrder(id: string, signal: AbortSignal): Promise<Order> {
  const order = find(id);
  const timesOut = order.id === "A-1003" && archiveRequests++ % 2 === 0;
  await sleep(timesOut ? 600 : 120, undefined, { signal });
  if (timesOut)
    throw new OrderServiceError("The order archive did not answer", { cause: new Error("Timed out after 600 ms") });
  return order;
}

export function refund(id: string): { refundedEur: number; orderId: string } {
  const order = find(id);
  if (order.status === "refunded") throw new OrderServiceError(`${order.id} has been refunded already`);
  order.status = "refunded";
  return { orderId: order.id, refundedEur: order.totalEur };
}
