import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { explain } from "../../server/protocol/failure.ts";
import type { Run } from "../../server/protocol/run.ts";
import { CLI, cleanEnv, type Devui, type DevuiOptions } from "../../server/testing/devui.ts";
import { agentFile } from "../../server/testing/project.ts";

export const MiB = 2 ** 20;
export const CAPPED_HEAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

export interface Limit {
  name: string;
  /** The sizes to try. They are those of the docs, so that a changed limit is noticed. */
  under: number;
  past: number;
  /** What the user is told past it. */
  refusal: RegExp;
  options?: DevuiOptions;
  /** Time that the attempt takes by its nature. */
  waitMs?: number;
  /** Gives the attempt, which alone is timed, and which rejects when it is refused. */
  prepare(devui: Devui, size: number): Attempt | Promise<Attempt>;
}

type Attempt = () => Promise<unknown>;

export const oneStepWorkflow = (body: string, { input = "z.any()", prelude = "", builder = "" } = {}): string => `
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";
${prelude}
const start = executor({ id: "start", input: ${input}, async run(n, ctx) { ${body} } });
export default new WorkflowBuilder({ name: "subject", start, ${builder} }).addEdge(start, start).build();`;

/** Every server has these. */
export const FILES = { "agent.ts": agentFile(), "sink.ts": oneStepWorkflow("") };

/** The text of a successful reply. With a body it is a POST. */
export async function send(devui: Devui, path: string, body?: string | Buffer, headers = {}): Promise<string> {
  const post = { method: "POST", body: body as BodyInit, headers: { "content-type": "application/json", ...headers } };
  const response = await devui.fetch(path, body === undefined ? { headers } : post);
  const text = await response.text();
  if (response.ok) return text;
  const reason = /"message":"((?:[^"\\]|\\.)*)"/.exec(text)?.[1] ?? text.replace(/\p{C}/gu, "");
  throw new Error(`${response.status} ${reason}`);
}

/** Runs an entity through the Responses API, and rejects unless it completes. */
export async function complete(devui: Devui, body: string, headers = {}): Promise<void> {
  const { status, error } = JSON.parse(await send(devui, "/v1/responses", body, headers));
  if (status !== "completed") throw new Error(`${status}: ${error?.message}`);
}

/** Waits for a run, and rejects with its error, or that of a tool. */
export async function succeed(devui: Devui, run: Run): Promise<void> {
  // Its log may be large, so it is read only once.
  while ((await devui.json("/chat/conversations")).items[0].lastRun.status === "running") await sleep(15);
  const { view } = await devui.until(run);
  const error = view.error ?? view.items.flatMap((item) => (item.kind === "tool" && item.result?.error) || [])[0];
  if (error) throw new Error(`${view.status}: ${explain(error)}`);
}

/** The template as JSON of just so many bytes, with `filler` repeated in place of "@". */
export function sized(template: unknown, bytes: number, filler = "x"): string {
  const [head, tail] = JSON.stringify(template).split("@");
  const room = bytes - head.length - tail.length;
  return (head + filler.repeat(room / filler.length) + tail).padEnd(bytes);
}

/** Runs a command in the server's project, under the same cap as the server. */
export async function command({ project }: Devui, ...args: string[]): Promise<void> {
  const options = {
    cwd: project.root,
    env: { ...cleanEnv(), ...CAPPED_HEAP },
    maxBuffer: 256 * MiB,
  };
  await promisify(execFile)(process.execPath, [CLI, ...args], options).catch(({ stdout, stderr }) => {
    throw new Error(stderr + stdout);
  });
}
