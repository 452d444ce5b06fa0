// A model's server that misbehaves, over real sockets.
import { once } from "node:events";
import { createServer } from "node:http";
import { Socket } from "node:net";
import { expect, it, onTestFinished, vi } from "vitest";
import { explain, toFailure } from "../../../protocol/failure.ts";
import { Agent } from "../../index.ts";

const event = (content, finish_reason = null) =>
  `data: ${JSON.stringify({ id: "c", choices: [{ delta: { content }, finish_reason }] })}\n\n`;

/** The reply's text, or the failure's. */
async function ask(answer, options = {}) {
  const server = createServer((request, response) => request.resume().on("end", () => answer(response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  vi.stubEnv("OLLAMA_HOST", `127.0.0.1:${server.address().port}`);
  return new Agent({ model: "ollama/m", settings: { maxRetries: 0 } }).run("hi", options).then(
    ({ text }) => text,
    (error) => explain(toFailure(error)),
  );
}

/** Returns what makes the limit on silence run out. */
function holdSilenceLimit() {
  const spy = vi.spyOn(Socket.prototype, "setTimeout");
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.contexts[spy.mock.calls.findLastIndex(([ms]) => ms === 600_000)].emit("timeout");
}

it("names the limit when one event is too large", async () => {
  expect(await ask((response) => response.end(event("x".repeat(65 * 2 ** 20), "stop")))).toMatch(/more than 64 MiB/);
});

it("passes over empty events and unknown fields", async () => {
  expect(await ask((response) => response.end(`data:\n\nping: 1\n\n${event("Hello", "stop")}`))).toBe("Hello");
});

it("fails when the connection drops, unless the reply was whole", async () => {
  const dropAfter = (text) => (response) => response.write(text, () => response.socket.end());
  expect(await ask(dropAfter(event("Hel")))).toMatch(/broke off/);
  expect(await ask(dropAfter(`${event("Hello", "stop")}data: [DONE]\n\n`))).toBe("Hello");
});

it("names silence as the cause, before a reply and in the middle of one", async () => {
  const runOut = holdSilenceLimit();
  expect(await ask(runOut)).toMatch(/^No answer from .* nothing for 10 minutes/);
  expect(await ask((response) => response.write(event("Hel")), { onEvent: runOut })).toMatch(
    /middle of its reply.* nothing for 10 minutes/,
  );
});
