// The rules that answer when DEVUI_MODEL is not set.
import { offlineModel } from "agent-devui";
import type { Order } from "./orders.ts";

export const offline = offlineModel(({ text, transcript, results }) => {
  const orderId = transcript.map((said) => /\bA-\d+\b/i.exec(said)?.[0].toUpperCase()).findLast(Boolean);
  if (!orderId) return "I can check an order or refund it. What is the order number? It looks like A-1001.";

  const last = results.at(-1);
  const lookUp = [{ name: "lookup_order", arguments: { orderId } }];
  if (!last) return { calls: lookUp };
  if (last.name === "refund_order") {
    return last.isError
      ? `The refund for ${orderId} did not go ahead, so nothing has changed.`
      : `Order **${orderId}** is refunded. The money should be back on your card within five working days.`;
  }
  if (last.isError) {
    return results.length === 1
      ? { reasoning: "The lookup failed. That may be temporary, so one more try is worth it.", calls: lookUp }
      : `I could not find order ${orderId}. Please check the number.`;
  }

  const { id, item, totalEur, status } = last.value as unknown as Order;
  const summary = `Order **${id}** (${item}, €${totalEur.toFixed(2)}) is ${status}.`;
  if (!/refund|money back|return/i.test(text) || status === "refunded") return summary;
  return {
    text: `${summary} I will ask for the refund.`,
    calls: [{ name: "refund_order", arguments: { orderId: id, reason: text } }],
  };
});
