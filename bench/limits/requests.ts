// What a developer's client may send, and leave unread.
import { once } from "node:events";
import { LiveClient } from "../../server/testing/live-client.ts";
import { hexId } from "../../server/testing/otlp.ts";
import { complete, type Limit, MiB, oneStepWorkflow, send, sized, succeed } from "./limit.ts";

const BODY = { under: 32 * MiB, past: 32 * MiB + 1, refusal: /413 .*32 MiB/ };
const valueRun = (json: string) => `{"entityId":"sink","input":{"kind":"value","value":${json}}}`;

/** Rejects if the server closes the socket before it has answered a ping. */
async function stillOpen({ socket }: LiveClient): Promise<void> {
  const closing = once(socket, "close").then(([code, reason]) => new Error(`closed with ${code} ${reason}`));
  socket.ping();
  const error = await Promise.race([once(socket, "pong").then(() => undefined), closing]);
  if (error) throw error;
}

/** Makes `n` parts of 1 MiB, once its reader is there. */
const flood = (publish: string) =>
  oneStepWorkflow(`
  await new Promise((resolve) => setTimeout(resolve, 200));
  for (let i = 0; i < n; i++) {
    const part = i + "x".repeat(2 ** 20);
    await new Promise((resolve) => setTimeout(resolve, 10, ${publish}));
  }`);

export const REQUEST_LIMITS: Limit[] = [
  {
    name: "request: bytes of text",
    ...BODY,
    prepare(devui, bytes) {
      const body = sized({ model: "agent", input: "@" }, bytes, "Some words. ");
      return () => complete(devui, body);
    },
  },
  {
    name: "request: bytes of an attachment",
    ...BODY,
    prepare(devui, bytes) {
      const messages = [{ role: "user", parts: [{ type: "file", mediaType: "image/png", data: "@" }] }];
      const body = sized({ entityId: "agent", input: { kind: "messages", messages } }, bytes, "AAAA");
      return async () => succeed(devui, JSON.parse(await send(devui, "/chat/runs", body)));
    },
  },
  {
    name: "request: bytes passed through 3 steps",
    ...BODY,
    options: { files: { "relay.ts": oneStepWorkflow("if (ctx.superstep < 3) ctx.send(n)") } },
    prepare(devui, bytes) {
      const body = sized({ entityId: "relay", input: { kind: "value", value: "@" } }, bytes, "Some words. ");
      return async () => succeed(devui, JSON.parse(await send(devui, "/chat/runs", body)));
    },
  },
  ...[1_000_001, 16_000_000].map(
    (past): Limit => ({
      name: "request: values",
      under: 1_000_000,
      past,
      refusal: /413 .*1,000,000 values/,
      prepare(devui, count) {
        // The request around the list has four.
        const body = valueRun(JSON.stringify(Array(count - 4).fill(0)));
        return async () => succeed(devui, JSON.parse(await send(devui, "/chat/runs", body)));
      },
    }),
  ),
  {
    name: "request: values, as short messages",
    under: 999_000,
    past: 1_001_000,
    refusal: /413 .*1,000,000 values/,
    prepare(devui, count) {
      const input = Array.from({ length: count / 3 }, () => ({ role: "user", content: "Hi" }));
      const body = JSON.stringify({ model: "agent", input });
      return () => complete(devui, body);
    },
  },
  ...[101, 16_000_000].map(
    (past): Limit => ({
      name: "request: levels of nesting",
      under: 100,
      past,
      refusal: /400 .*100 levels/,
      prepare(devui, levels) {
        const body = valueRun("[".repeat(levels - 2) + "]".repeat(levels - 2));
        return async () => succeed(devui, JSON.parse(await send(devui, "/chat/runs", body)));
      },
    }),
  ),
  {
    name: "request: characters of metadata",
    under: 16_384,
    past: 16_385,
    refusal: /400 metadata.*16,?384/,
    prepare: (devui, length) => () =>
      complete(devui, `{"model":"agent","input":"Hi","metadata":${sized({ note: "@" }, length)}}`),
  },
  {
    name: "request: items of a list",
    under: 1000,
    past: 1001,
    refusal: /400 limit.*1000/,
    prepare: (devui, limit) => () => send(devui, `/v1/conversations?limit=${limit}`),
  },
  {
    name: "search: characters",
    under: 500,
    past: 501,
    refusal: /400 q.*500/,
    prepare: (devui, length) => () => send(devui, `/api/traces?q=${"x".repeat(length)}`),
  },
  {
    name: "search: words",
    under: 16,
    past: 17,
    refusal: /400 q.*16 words/,
    prepare: (devui, length) => () =>
      send(devui, `/api/traces?q=${Array.from({ length }, (_, i) => `w${i}`).join("+")}`),
  },
  {
    name: "socket: bytes of a command",
    under: 64 * 1024,
    past: 64 * 1024 + 1,
    refusal: /closed with 1009/,
    prepare: (devui, bytes) => async () => {
      const tab = await LiveClient.connect(devui);
      tab.socket.send(sized({ type: "unfollow", topic: "run", id: "@" }, bytes));
      await stillOpen(tab);
    },
  },
  {
    name: "socket: runs and traces followed",
    under: 500,
    past: 501,
    refusal: /closed with 1008 .*500/,
    prepare: (devui, count) => async () => {
      const tab = await LiveClient.connect(devui);
      for (let i = 1; i <= count; i++) tab.follow("trace", hexId(i, 32));
      await stillOpen(tab);
    },
  },
  {
    // The kernel's buffers hold a few MiB more.
    name: "socket: MiB left unread",
    under: 15,
    past: 32,
    refusal: /closed with 1006/,
    waitMs: 5000,
    options: { files: { "flood.ts": flood('ctx.emit("part", part)') } },
    prepare: (devui, value) => async () => {
      const tab = await LiveClient.connect(devui);
      const run = await devui.begin("flood", { value });
      tab.follow("run", run.id);
      tab.socket.pause();
      await send(devui, `/v1/responses/resp_${run.id}?stream=true`);
      tab.socket.resume();
      await stillOpen(tab);
    },
  },
  {
    // The events of a stream repeat each output about four times.
    name: "API stream: MiB left unread",
    under: 100,
    past: 160,
    refusal: /terminated/,
    waitMs: 10_000,
    options: { files: { "flood.ts": flood("ctx.output(part)") } },
    prepare: (devui, size) => async () => {
      const run = await devui.begin("flood", { value: size / 4 });
      const stream = await devui.fetch(`/v1/responses/resp_${run.id}?stream=true`);
      await succeed(devui, run);
      await stream.text();
    },
  },
];
