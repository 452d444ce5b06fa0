import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { decode, encode } from "../../protocol/codec.ts";
import { executor, FileCheckpointStore, MemoryCheckpointStore, WorkflowBuilder } from "../index.ts";

const viaJson = (value) => JSON.parse(JSON.stringify(value));

it("brings every storable value back as it was", () => {
  const key = fc.oneof(fc.string(), fc.constantFrom("$type", "value", "__proto__"));
  const anything = fc.anything({ key, withBigInt: true, withDate: true, withMap: true, withSet: true });
  fc.assert(
    fc.property(anything, (value) => void expect(decode(viaJson(encode(value)))).toEqual(value)),
    { seed: 1, numRuns: 300 },
  );
});

const node = fc.record({
  kind: fc.constantFrom("plain", "async", "twice", "asks", "nested"),
  via: fc.constantFrom("edge", "when", "fanIn"),
  parents: fc.tuple(fc.nat(), fc.nat()),
  loops: fc.boolean(),
});

/** Each step folds its message into state, so a lost, repeated or reordered message changes the result. */
function stepOf(kind, id) {
  const pass = (n, ctx) => {
    const seen = [...ctx.state.get(id, []), n];
    ctx.state.set(id, seen);
    ctx.output(`${id}:${n}`);
    if (seen.length <= 2)
      for (const extra of kind === "twice" ? [1, 2] : [1]) ctx.send((n * 7 + seen.length + extra) % 1009);
  };
  const input = z.union([z.number(), z.array(z.number())]).transform((all) => [all].flat().reduce((a, b) => a * 3 + b));
  const asking = {
    run: (n, ctx) => void ctx.request(n, z.number()),
    onAnswer: (reply, n, ctx) => pass(reply + n, ctx),
  };
  if (kind === "asks") return executor({ id, input, ...asking });
  if (kind !== "nested")
    return executor({ id, input, run: kind === "async" ? async (n, ctx) => pass(await n, ctx) : pass });
  const start = executor({ id: "inner", input, ...asking, onAnswer: (reply, n, ctx) => ctx.output(reply + n) });
  return new WorkflowBuilder({ name: id, start }).build();
}

function workflowOf(nodes) {
  const steps = nodes.map(({ kind }, index) => stepOf(kind, `n${index}`));
  const builder = new WorkflowBuilder({ name: "random", start: steps[0] });
  for (const [index, { kind, via, parents, loops }] of [...nodes.entries()].slice(1)) {
    const [a, b] = parents.map((parent) => steps[parent % index]);
    if (via === "fanIn" && a !== b) builder.addFanIn([a, b], steps[index]);
    else builder.addEdge(a, steps[index], { when: via === "when" ? (n) => n % 3 > 0 : undefined });
    if (loops && kind !== "nested") builder.addEdge(steps[index], steps[0]);
  }
  return builder.build();
}

/** Answers one request at a time until the run completes. */
async function finish(workflow, begin, options) {
  let result = await begin(options);
  while (result.status === "paused") {
    const [{ id, data }] = result.requests;
    result = await workflow.resume(result.checkpoints, { ...options, answers: { [id]: data % 5 } });
  }
  return result;
}

it("gives the result of the uninterrupted run from any checkpoint of any graph", async () => {
  const property = fc.asyncProperty(fc.array(node, { minLength: 2, maxLength: 7 }), async (nodes) => {
    const record = (outputs) => (event) => event.type === "output" && outputs.push(event.data);
    const [outputs, outputsBefore] = [[], []];
    const workflow = workflowOf(nodes);
    const checkpoints = { save: () => void outputsBefore.push(outputs.length) };
    const whole = await finish(workflow, (options) => workflow.run(1, options), {
      checkpoints,
      onEvent: record(outputs),
    });

    const rebuilt = workflowOf(nodes);
    for (const [index, before] of outputsBefore.entries()) {
      const rest = [];
      const chain = viaJson(whole.checkpoints.slice(0, index + 1));
      const resumed = await finish(rebuilt, (options) => rebuilt.resume(chain, options), { onEvent: record(rest) });
      expect([rest, resumed.state]).toEqual([outputs.slice(before), whole.state]);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

function counter(last, options = {}) {
  const step = executor({
    id: "count",
    run(n, ctx) {
      if (n === 0) ctx.state.set("big", "x".repeat(100_000));
      ctx.state.set("log", [...ctx.state.get("log", []), BigInt(n)]);
      if (n < last) ctx.send(n + 1);
      else ctx.output(ctx.state.get("log"));
    },
  });
  return new WorkflowBuilder({ name: "counter", start: step, ...options }).addEdge(step, step).build();
}

it("stores only what changed", async () => {
  const { checkpoints } = await counter(90).run(0, { checkpoints: new MemoryCheckpointStore() });
  expect(Math.max(...checkpoints.slice(2).map((checkpoint) => JSON.stringify(checkpoint).length))).toBeLessThan(500);
});

it("warns when a save fails, and loses nothing", async () => {
  const warnings = [];
  const save = ({ superstep }) => (superstep === 1 ? Promise.reject(new Error("disk full")) : undefined);
  const onEvent = (event) => event.type === "warning" && warnings.push(event.message);
  const { checkpoints } = await counter(2).run(0, { checkpoints: { save }, onEvent });
  expect(warnings).toEqual([expect.stringContaining("disk full")]);
  expect((await counter(2).resume(checkpoints.slice(0, 2))).outputs).toEqual([[0n, 1n, 2n]]);
  const streamed = [];
  for await (const event of counter(2).resumeStream(checkpoints.slice(0, 2))) streamed.push(event);
  expect(streamed.filter(({ type }) => type === "output")).toMatchObject([{ data: [0n, 1n, 2n] }]);
});

it("resumes from files, after one is deleted or saved again by an editor", async () => {
  const directory = mkdtempSync(join(tmpdir(), "check points-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const store = new FileCheckpointStore(directory);
  const workflow = counter(3, { checkpoints: store });
  const ids = (await workflow.run(0)).checkpoints.map(({ id }) => id);
  expect((await store.list("counter")).map(({ id }) => id)).toEqual(ids);

  await store.delete(ids[1]);
  const file = join(directory, `${ids[2]}.checkpoint.json`);
  const pretty = JSON.stringify(JSON.parse(readFileSync(file, "utf8")), null, 2);
  writeFileSync(file, `\uFEFF${pretty.replaceAll("\n", "\r\n")}`);
  expect((await workflow.resume(ids[2])).outputs).toEqual([[0n, 1n, 2n, 3n]]);

  writeFileSync(file, pretty.slice(0, 50));
  await expect(workflow.resume(ids[2])).rejects.toThrow("damaged");
  await expect(workflow.resume(ids[1])).rejects.toThrow("has no checkpoint");
  await expect(workflow.resume("../other")).rejects.toThrow("not a checkpoint id");
});
