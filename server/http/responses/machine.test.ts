import fc from "fast-check";
import { accumulateResponse } from "openai/lib/responses/ResponseAccumulator";
import { expect, test } from "vitest";
import { ResponseMachine } from "./machine.ts";

const run = { id: "r", entityId: "e", conversationId: "c" };
const error = { type: "Error", message: "No" };

const eventsBy = (executorId: string, n: number) => [
  { type: "text_delta", executorId, partId: `t${n % 2}`, text: `w${n} ` },
  { type: "reasoning_delta", executorId, partId: `r${n % 2}`, text: `h${n} ` },
  { type: "tool_call", executorId, id: "same", name: "look", arguments: `{"n":${n}}` },
  { type: "tool_result", executorId, id: "same", name: "look", output: `${n}`, isError: n % 2 === 0 },
  { type: "file", executorId, mediaType: "image/png", data: "AAAA" },
  { type: "executor_invoked", executorId, data: n },
  { type: "executor_completed", executorId, data: n },
  { type: "executor_failed", executorId, error },
  { type: "output", executorId, data: { n } },
  { type: "warning", executorId, message: "Careful" },
];
const event = fc
  .tuple(fc.constantFrom("a", "b", "c"), fc.nat(9), fc.nat(9))
  .map(([by, n, kind]) => eventsBy(by, n)[kind]);
const status = fc.constantFrom("completed", "paused", "failed", "cancelled", "interrupted");

test("whatever parallel executors do, the SDK builds from the stream what the final Response holds", () => {
  const property = fc.property(fc.array(event, { maxLength: 40, size: "max" }), status, (middle, status) => {
    const log = [{ type: "run_started", at: 0 }, ...middle, { type: "run_halted", at: 1, status }, ...middle];
    const stream = [];
    new ResponseMachine("resp_r", run, { emit: (sent) => stream.push(structuredClone(sent)) }).take(log);
    const terminal = stream.pop();
    const built = stream.reduce((snapshot, sent) => accumulateResponse(sent, snapshot), undefined);

    expect(terminal.response).toEqual(new ResponseMachine("resp_r", run).take(log).response);
    expect(built).toMatchObject({ status: "in_progress", output: terminal.response.output });
    expect(built.output.filter((item) => item.status === "in_progress")).toEqual([]);
    expect(new Set(built.output.map(({ id }) => id)).size).toBe(built.output.length);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
