import { Agent, tool } from "agent-devui";
import { z } from "zod";
import { offline } from "./offline.ts";
import { fetchOrder, refund } from "./orders.ts";

const orderId = z.string().describe("Such as A-1001");

const lookupOrder = tool({
  name: "lookup_order",
  description: "An order's item, total and status",
  input: z.object({ orderId }),
  execute({ orderId }, { signal }) {
    console.log("Looking up", orderId);
    return fetchOrder(orderId, signal);
  },
});

const refundOrder = tool({
  name: "refund_order",
  description: "Refunds an order in full",
  input: z.object({ orderId, reason: z.string() }),
  needsApproval: true,
  execute: ({ orderId }) => refund(orderId),
});

export const agent = new Agent({
  name: "Support",
  description: "Checks orders and refunds them, with a person's approval.",
  instructions:
    "You help the customers of a small shop. Look an order up before you discuss or refund it. " +
    "If a lookup fails, try it once more. Be brief and kind.",
  model: process.env.DEVUI_MODEL || offline,
  tools: [lookupOrder, refundOrder],
  starters: ["Where is my order A-1002?", "Refund A-1001, the shoes don't fit", "What happened to order A-1003?"],
});
