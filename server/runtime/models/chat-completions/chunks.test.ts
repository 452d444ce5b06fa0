import { Readable } from "node:stream";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { expect, it } from "vitest";
import { streamOf } from "../connection.ts";
import { readReply } from "../read-reply.ts";
import { readChunks } from "./chunks.ts";

const delta = (fields, finish_reason = null) => ({
  id: "c",
  model: "m",
  choices: [{ index: 0, delta: fields, finish_reason }],
});
const calls = (...tool_calls) => delta({ tool_calls });
const usage = {
  choices: [],
  usage: { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } },
};
const encode = (chunks) =>
  `: comment\r\n\r\n${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join("")}data: [DONE]`;

async function replyOf(stream) {
  const reply = { message: { parts: [] }, usage: {} };
  await readReply(stream, reply, () => {});
  return reply;
}

/** A byte at a time, so that every character and line break is split. */
const ours = (chunks) =>
  replyOf((take) =>
    readChunks(
      Readable.from(
        [...Buffer.from(encode(chunks))].map((byte) => Buffer.of(byte)),
        { objectMode: false },
      ),
      take,
    ),
  );

async function theirs(chunks) {
  const model = createOpenAICompatible({
    name: "n",
    baseURL: "http://unused",
    fetch: async () => new Response(encode(chunks)),
  })("m");
  return replyOf(streamOf((await model.doStream({ prompt: [] })).stream));
}

it.each(
  Object.entries({
    text: [
      delta({ role: "assistant", content: "" }),
      delta({ content: "日本" }),
      delta({ content: "語 🎉" }),
      delta({}, "length"),
      usage,
    ],
    reasoning: [delta({ reasoning_content: "a" }), delta({ reasoning: "b" }), delta({ content: "c" }, "stop")],
    "content parts": [
      delta(
        {
          content: [
            { type: "thinking", thinking: [{ type: "text", text: "a" }] },
            { type: "text", text: "b" },
          ],
        },
        "stop",
      ),
    ],
    refusal: [delta({ refusal: "No" }), delta({ refusal: "." }, "stop")],
    "interleaved calls": [
      calls(
        { index: 0, id: "a", function: { name: "f", arguments: '{"x"' } },
        { index: 1, id: "b", function: { name: "g", arguments: "" } },
      ),
      calls({ index: 1, function: { arguments: "{}" } }),
      calls({ index: 0, function: { arguments: ":1}" } }),
      delta({}, "tool_calls"),
    ],
    "a late name": [
      calls({ index: 0, id: "a", function: { arguments: "{" } }),
      calls({ index: 0, function: { name: "f", arguments: "}" } }),
      delta({}, "tool_calls"),
    ],
    "calls that share an index": [
      calls({ index: 0, id: "a", function: { name: "f", arguments: "{}" } }),
      calls({ index: 0, id: "b", function: { name: "f", arguments: '{"x":1}' } }),
      delta({}, "tool_calls"),
    ],
    "calls without an index": [calls({ id: "a", function: { name: "f", arguments: "{}" } }), delta({}, "stop")],
  }),
)("reads %s as the AI SDK's provider does", async (_, chunks) => {
  const reply = await ours(chunks);
  expect(reply.message.parts).not.toEqual([]);
  expect(reply).toEqual(await theirs(chunks));
});

it("fails on an error chunk, and on a stream that stops early", async () => {
  await expect(ours([delta({ content: "a" }), { error: { message: "overloaded" } }])).rejects.toThrow("overloaded");
  await expect(ours([delta({ content: "a" })])).rejects.toThrow(/ended before/);
});

it("finishes a reply whose server keeps the stream open after [DONE]", async () => {
  const response = new Readable({ read() {} });
  response.push(`${encode([delta({ content: "Hi" }, "stop")])}\n\n`);
  expect((await replyOf((take) => readChunks(response, take))).message.parts).toEqual([{ type: "text", text: "Hi" }]);
  expect(response.destroyed).toBe(true);
});
