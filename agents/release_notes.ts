// A loop with a person in it: a writer and a reviewer go round until the draft passes, and then you sign it off.
import { Agent, agentResponse, executor, offlineModel, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const MAX_DRAFTS = 4;

const Release = z.object({
  version: z.string().min(1).default("2.4.0"),
  changes: z
    .string()
    .min(1)
    .default("exports run in the background; dark mode for reports; fixed a crash on empty CSV files")
    .describe("What changed, with semicolons between"),
});
const Review = z.object({ passes: z.boolean(), feedback: z.string() });

const brief = executor({
  id: "brief",
  input: Release,
  sends: z.string(),
  run: ({ version, changes }, ctx) => ctx.send(`Write release notes for ${version}. Changes: ${changes}`),
});

const writer = new Agent({
  name: "writer",
  description: "Drafts and revises the notes",
  instructions: "Write short release notes in Markdown. When you get feedback, reply with the whole revised text.",
  model:
    process.env.DEVUI_MODEL ||
    offlineModel(({ transcript }) => {
      const [, version, changes] = /for (.+?)\. Changes: (.*)/s.exec(transcript[0]) ?? [];
      const items = changes.split(";").map((change) => change.trim().replace(/^./, (letter) => letter.toUpperCase()));
      if (transcript.length === 1) return `Version ${version} is out. ${items.join(". ")}.`;
      const additions = transcript.flatMap((text) => /^The editor says: (.*)/s.exec(text)?.[1] ?? []);
      return [
        `## Version ${version}`,
        items.map((item) => `- ${item}`).join("\n"),
        ...additions.map((text) => `> ${text}`),
      ].join("\n\n");
    }),
});

const submit = executor({
  id: "submit",
  input: agentResponse,
  sends: z.string(),
  run({ text }, ctx) {
    ctx.state.set("drafts", [...ctx.state.get<string[]>("drafts", []), text]);
    ctx.send(text);
  },
});

const reviewer = new Agent({
  name: "reviewer",
  description: "Checks the draft against the house style",
  instructions: "Review these release notes. They pass if they have a heading and one bullet per change.",
  output: Review,
  model:
    process.env.DEVUI_MODEL ||
    offlineModel(({ text }) => {
      const passes = /^#/m.test(text) && /^- /m.test(text);
      return JSON.stringify({
        passes,
        feedback: passes ? "Clear and complete." : "Add a heading and one bullet per change.",
      });
    }),
});

const signOff = executor({
  id: "sign_off",
  description: "Sends a weak draft back, and asks you about a good one",
  input: z.object({ value: Review }),
  sends: z.string(),
  answer: z.object({
    decision: z.enum(["publish", "revise"]).default("publish"),
    note: z.string().optional().describe("What the writer should add or change"),
  }),
  run({ value: review }, ctx) {
    const drafts = ctx.state.get<string[]>("drafts", []);
    if (review.passes || drafts.length >= MAX_DRAFTS) ctx.request({ draft: drafts.at(-1), reviewer: review.feedback });
    else ctx.send(`The reviewer says: ${review.feedback}`);
  },
  onAnswer({ decision, note }, { draft }, ctx) {
    if (decision === "publish") ctx.output(draft);
    else ctx.send(`The editor says: ${note || "Please try again."}`);
  },
});

export const workflow = new WorkflowBuilder({
  name: "Release Notes",
  description: "A writer and a reviewer polish release notes until you sign them off",
  start: brief,
  outputFrom: [signOff],
})
  .addChain([brief, writer, submit, reviewer, signOff])
  .addEdge(signOff, writer)
  .build();
