// Fan-out and fan-in: three lookups run side by side, and an agent writes them up once all are in.
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, executor, offlineModel, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

/** Made-up figures, which stand in for three slow services. */
const CITIES = {
  Lisbon: { rent: 31, engineers: 48_000, salary: 46_000, directFlights: 140, hoursFromNewYork: 5 },
  Warsaw: { rent: 27, engineers: 112_000, salary: 52_000, directFlights: 125, hoursFromNewYork: 6 },
  Toronto: { rent: 44, engineers: 190_000, salary: 88_000, directFlights: 180, hoursFromNewYork: 0 },
};

const Question = z.object({
  city: z.enum(["Lisbon", "Warsaw", "Toronto"]).default("Lisbon").describe("Where to open an office"),
  headcount: z.number().int().min(1).max(500).default(25).describe("How many engineers would work there"),
});
const Finding = z.object({ topic: z.string(), note: z.string(), yearlyCost: z.number() });
type Finding = z.infer<typeof Finding>;

const euros = (amount: number) => `€${Math.round(amount).toLocaleString("en")}`;

const plan = executor({
  id: "plan",
  input: Question,
  sends: Question,
  run(question, ctx) {
    ctx.state.set("question", question);
    ctx.send(question);
  },
});

const lookup = (id: string, delayMs: number, find: (city: typeof CITIES.Lisbon, headcount: number) => Finding) =>
  executor({
    id,
    input: Question,
    sends: Finding,
    async run({ city, headcount }, ctx) {
      await sleep(delayMs, undefined, { signal: ctx.signal });
      ctx.send(find(CITIES[city], headcount));
    },
  });

const lookups = [
  lookup("office_market", 350, ({ rent }, headcount) => ({
    topic: "Office",
    note: `${headcount * 10} m² at ${euros(rent)} per m² a month`,
    yearlyCost: headcount * 10 * rent * 12,
  })),
  lookup("talent_pool", 800, ({ engineers, salary }, headcount) => ({
    topic: "Talent",
    note: `${engineers.toLocaleString("en")} engineers, with a median salary of ${euros(salary)}`,
    yearlyCost: headcount * salary,
  })),
  lookup("travel", 200, ({ directFlights, hoursFromNewYork }, headcount) => ({
    topic: "Travel",
    note: `${directFlights} direct routes, ${hoursFromNewYork} hours ahead of New York`,
    yearlyCost: headcount * (900 + 300 * hoursFromNewYork),
  })),
];

const collect = executor({
  id: "collect",
  input: z.array(Finding),
  sends: z.string(),
  run(findings, ctx) {
    const { city, headcount } = ctx.state.get("question");
    const total = findings.reduce((sum, { yearlyCost }) => sum + yearlyCost, 0);
    const lines = findings.map(({ topic, note, yearlyCost }) => `- ${topic}: ${note} (${euros(yearlyCost)} a year)`);
    ctx.send([`An office for ${headcount} in ${city} costs about ${euros(total)} a year.`, ...lines].join("\n"));
  },
});

const analyst = new Agent({
  name: "analyst",
  description: "Writes the briefing",
  instructions:
    "Turn these findings into a short briefing for the board. Lead with the total. Add no figures of your own.",
  model:
    process.env.DEVUI_MODEL ||
    offlineModel(({ text }) => {
      const [total, ...findings] = text.split("\n");
      return `**${total}**\n\n${findings.join("\n")}\n\nSalaries are by far the largest part, so check those first.`;
    }),
});

export const workflow = new WorkflowBuilder({
  name: "City Research",
  description: "Looks into rent, talent and travel at once, then writes a briefing",
  start: plan,
})
  .addFanOut(plan, lookups)
  .addFanIn(lookups, collect)
  .addEdge(collect, analyst)
  .build();
