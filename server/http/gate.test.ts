import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, expect, it } from "vitest";
import { Devui } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { LiveClient } from "../testing/live-client.ts";
import { agentFile } from "../testing/project.ts";

const files = { "a.ts": agentFile() };
const devui = await Devui.start({ files, args: ["--allowed-host", "demo.test", "--cors-origin", "http://app.test"] });
afterAll(() => devui.close());

/** Unlike fetch, this may set Host. */
async function get(path, headers = {}) {
  const [response] = await once(
    request(devui.url + path, { headers: { authorization: `Bearer ${devui.token}`, ...headers } }).end(),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, ...(await json(response)) };
}

it("needs the token on all but /health", async () => {
  expect(await get("/meta", { authorization: "" })).toMatchObject({
    status: 401,
    error: { type: "authentication_error", code: "missing_token" },
  });
  expect(await get("/meta", { authorization: "Bearer wrong" })).toMatchObject({
    status: 401,
    error: { code: "invalid_token" },
  });
  expect((await get("/health", { authorization: "" })).status).toBe("healthy");
  await expect(LiveClient.connect(devui, "/api/live", { authorization: "" })).rejects.toThrow(/401/);
});

it("names --allowed-host for a custom Host", async () => {
  expect(await get("/health", { host: "other.test" })).toMatchObject({
    status: 400,
    error: { code: "host_not_allowed", message: expect.stringContaining("--allowed-host") },
  });
  expect((await get("/meta", { host: "Demo.Test:443" })).status).toBe(200);
});

it.each(["http://other.test", "http://127.0.0.1:1", "null"])("refuses the origin %s, token or not", async (origin) => {
  expect((await devui.fetch("/v1/responses", { json: { model: "a", input: "hi" }, headers: { origin } })).status).toBe(
    403,
  );
  await expect(LiveClient.connect(devui, "/api/live", { origin })).rejects.toThrow(/403/);
  expect(devui.model.stats.requests).toBe(0);
});

it("refuses a request that another site embeds", async () => {
  expect((await get("/chat/entities/a", { "sec-fetch-site": "same-site" })).status).toBe(403);
});

it("lets in its own origin, and one that was named", async () => {
  expect((await get("/meta", { origin: devui.url })).headers["content-security-policy"]).toMatch(/^default-src 'self'/);
  const preflight = await fetch(`${devui.url}/v1/responses`, {
    method: "OPTIONS",
    headers: { origin: "http://app.test" },
  });
  expect([preflight.status, preflight.headers.get("access-control-allow-origin")]).toEqual([204, "http://app.test"]);
});

it.each([
  ["{", "application/json", 400, /not valid JSON/],
  ['{"entityId":"a"}', "application/json", 400, /^input: /],
  ["[".repeat(5000) + "]".repeat(5000), "application/json", 400, /nests deeper/],
  [`[${"0,".repeat(1e6)}0]`, "application/json", 413, /1,000,000 values/],
  [JSON.stringify({ entityId: '\\"['.repeat(500) }), "application/json", 400, /^input: /],
  ["a=1", "text/plain", 415, /application\/json/],
])("names what is wrong with a malformed request (%#)", async (body, type, status, message) => {
  const response = await devui.fetch("/chat/runs", { method: "POST", body, headers: { "content-type": type } });
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringMatching(message)]);
});

it("refuses developer routes in user mode, whose token is its own", async () => {
  const server = await devuiForTest({ files });
  const developerToken = server.token;
  await server.restart("SIGTERM", { args: ["--mode", "user", "--tracing"] });
  expect(server.token).not.toBe(developerToken);
  expect((await server.fetch("/api/traces/abc")).status).toBe(403);
  await expect(LiveClient.connect(server)).rejects.toThrow(/403/);
});
