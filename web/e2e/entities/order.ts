// A workflow with a form, which asks two questions before it gives its result.
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const Order = z.object({
  item: z.string().describe("What to buy"),
  quantity: z.number().int().min(1).default(1),
  giftWrap: z.boolean(),
  delivery: z.object({ street: z.string(), country: z.enum(["NL", "PT"]).default("NL") }).optional(),
});

const check = executor({
  id: "check",
  input: Order,
  run(order, ctx) {
    if (order.item !== "nothing") ctx.request({ question: `Buy ${order.item}?`, order }, z.boolean());
  },
  onAnswer: (_isConfirmed, { order }, ctx) => ctx.send(order),
});

const pay = executor({
  id: "pay",
  input: Order,
  run: (order, ctx) => ctx.request({ question: "How much is the tip?", order }, z.object({ tip: z.number().max(10) })),
  onAnswer: ({ tip }, { order }, ctx) => ctx.output({ item: order.item, tip, isDelivered: "delivery" in order }),
});

export const workflow = new WorkflowBuilder({ name: "Order", start: check }).addEdge(check, pay).build();
