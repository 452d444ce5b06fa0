// Checked by tsc, and never run.
import { z } from "zod";
import { Agent, agentResponse, executor, WorkflowBuilder } from "../index.ts";

const text = executor({ id: "text", input: z.string(), sends: z.string(), run: (value, ctx) => ctx.send(value) });
const count = executor({ id: "count", input: z.number(), sends: z.number(), run: (value, ctx) => ctx.send(value) });
const either = executor({ id: "either", sends: z.union([z.string(), z.number()]), run: (_, ctx) => ctx.send(1) });
const undeclared = executor({ id: "undeclared", run: () => {} });
const texts = executor({ id: "texts", input: z.array(z.string()), run: () => {} });
const afterAgent = executor({ id: "after", input: agentResponse, run: () => {} });
const agent = new Agent({ model: "openai/any", output: z.object({ score: z.number() }) });
const builder = new WorkflowBuilder({ start: text });

builder.addEdge(either, count, { when: (value) => value.toFixed() === "1" });
builder.addEdge(undeclared, text, { when: (value) => value.startsWith("a") });
builder.addEdge(agent, afterAgent, { when: ({ value }) => value.score > 1 });
builder.addChain([text, agent, afterAgent]).addFanOut(either, [text, count]).addFanIn([text, either], texts);
builder.addSwitch(text, [{ when: (value) => value.length > 1, to: agent }, { to: builder.build() }]);
builder.addFanIn([agent, text], agent);

// @ts-expect-error text is not a number
builder.addEdge(text, count);
// @ts-expect-error an agent sends a response, not text
builder.addEdge(agent, text);
// @ts-expect-error the second link does not fit
builder.addChain([either, text, count]);
// @ts-expect-error one target does not fit
builder.addFanOut(text, [agent, count]);
// @ts-expect-error a fan-in delivers a list
builder.addFanIn([text, either], text);
// @ts-expect-error the list is of numbers
builder.addFanIn([count, count], texts);
// @ts-expect-error the default does not fit
builder.addSwitch(text, [{ when: () => true, to: agent }, { to: count }]);
// @ts-expect-error the sub-workflow takes text
builder.addEdge(count, builder.build());
// @ts-expect-error it declared that it sends text
executor({ id: "liar", sends: z.string(), run: (_, ctx) => ctx.send(1) });
// @ts-expect-error the start takes text
builder.build().run(1);
