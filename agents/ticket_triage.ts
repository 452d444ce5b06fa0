// A switch: an agent classifies a support ticket, and exactly one branch handles it.
import { Agent, executor, offlineModel, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const Ticket = z.object({
  customer: z.string().min(1).default("Harbor Coffee").describe("Who wrote in"),
  plan: z.enum(["free", "team", "enterprise"]).default("team").describe("Their subscription"),
  message: z
    .string()
    .min(1)
    .default("We were charged twice for the March invoice.")
    .describe("Try an outage, a billing problem or a how-to question"),
});
type Ticket = z.infer<typeof Ticket>;

const Verdict = z.object({ category: z.enum(["outage", "billing", "question"]), summary: z.string() });
const Classified = z.object({ value: Verdict });

const intake = executor({
  id: "intake",
  description: "Keeps the ticket for later steps, and hides card numbers from the model",
  input: Ticket,
  sends: z.string(),
  run(ticket, ctx) {
    ctx.state.set("ticket", ticket);
    ctx.send(ticket.message.replace(/\b(?:\d[ -]?){12,15}\d\b/g, "[card number]"));
  },
});

const classifier = new Agent({
  name: "classifier",
  description: "Decides what kind of ticket it is",
  instructions: "Classify the support ticket as an outage, a billing problem or a question. Sum it up in one sentence.",
  output: Verdict,
  model:
    process.env.DEVUI_MODEL ||
    offlineModel(({ text }) => {
      const isOutage = /\b(down|outage|crash\w*|time[ds]? ?out|5\d\d|can(no|')t (log|sign) ?in)\b/i.test(text);
      const isBilling = /\b(charg\w+|invoices?|refund\w*|payments?|billed|billing)\b/i.test(text);
      const category = isOutage ? "outage" : isBilling ? "billing" : "question";
      return JSON.stringify({ category, summary: text.split(/(?<=[.!?])\s/)[0] });
    }),
});

const HOURS_TO_REPLY = { free: 48, team: 8, enterprise: 2 };

const pageOnCall = executor({
  id: "page_on_call",
  input: Classified,
  run({ value }, ctx) {
    const { customer, plan } = ctx.state.get("ticket") as Ticket;
    ctx.output(
      `Paged the on-call engineer at **${plan === "enterprise" ? "SEV-1" : "SEV-2"}** for ${customer}: ${value.summary}`,
    );
  },
});

const queue = (id: string, team: string) =>
  executor({
    id,
    input: Classified,
    run({ value }, ctx) {
      const { customer, plan } = ctx.state.get("ticket") as Ticket;
      ctx.output(
        `Queued for **${team}**, who owe ${customer} a reply within ${HOURS_TO_REPLY[plan]} hours: ${value.summary}`,
      );
    },
  });
const billing = queue("billing_queue", "Billing");
const support = queue("support_queue", "Support");

export const workflow = new WorkflowBuilder({
  name: "Ticket Triage",
  description: "Classifies a support ticket and routes it to the right team",
  start: intake,
  outputFrom: [pageOnCall, billing, support],
})
  .addEdge(intake, classifier)
  .addSwitch(classifier, [
    { when: ({ value }) => value.category === "outage", to: pageOnCall },
    { when: ({ value }) => value.category === "billing", to: billing },
    { to: support },
  ])
  .build();
