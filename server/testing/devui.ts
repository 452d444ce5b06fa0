import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { textMessage } from "../protocol/message.ts";
import type { Run, RunLog } from "../protocol/run.ts";
import { applyEvents, emptyRun, type RunView } from "../protocol/run-view.ts";
import { type Files, Project } from "./project.ts";
import { type ScriptedModel, startScriptedModel } from "./scripted-model.ts";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = `${REPO}dist/cli.js`;
/** For NODE_OPTIONS. */
export const STAY_LOCAL = `--import=${new URL("stay-local.mjs", import.meta.url)}`;

/** Settings of the machine that runs the tests must not steer the server. */
export const cleanEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(OTEL|OTLP|OPENAI|ANTHROPIC|AZURE|OLLAMA|LANGSMITH|LANGCHAIN|DEVUI|ENABLE|APPLICATIONINSIGHTS)_/.test(name),
    ),
  );

export interface DevuiOptions {
  /** Entity files for a temporary folder. */
  files?: Files;
  /** An existing folder instead, such as the samples. */
  dir?: string;
  /** Default: `--tracing`. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** Another copy of the command. */
  cli?: string;
}

/** The built command as a real process, with a scripted model and a data folder of its own. */
export class Devui {
  url = "";
  token = "";
  /** All that the current process has printed. */
  output = "";
  process!: ChildProcess;

  private constructor(
    readonly project: Project,
    readonly model: ScriptedModel,
    private options: DevuiOptions,
  ) {}

  static async start(options: DevuiOptions = {}): Promise<Devui> {
    const devui = new Devui(new Project(options.files), await startScriptedModel(), options);
    await devui.#launch("0").catch(async (error) => {
      await devui.close();
      throw error;
    });
    return devui;
  }

  /** On the same port and data folder. */
  async restart(signal: NodeJS.Signals = "SIGTERM", changes: DevuiOptions = {}): Promise<void> {
    await this.stop(signal);
    this.options = { ...this.options, ...changes };
    await this.#launch(new URL(this.url).port);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process.exitCode !== null || this.process.signalCode) return;
    this.process.kill(signal);
    await once(this.process, "exit");
  }

  async close(): Promise<void> {
    await this.stop();
    this.model.close();
    this.project.remove();
  }

  /** A page's address that also signs the browser in. */
  link(path = "/"): string {
    return `${this.url}${path}${path.includes("?") ? "&" : "?"}token=${this.token}`;
  }

  /** Sends the token. With `json`, it is a POST. */
  fetch(path: string, { json, headers, ...init }: RequestInit & { json?: unknown } = {}): Promise<Response> {
    const body = json === undefined ? {} : { method: "POST", body: JSON.stringify(json) };
    const type = json === undefined ? {} : { "content-type": "application/json" };
    return fetch(this.url + path, {
      ...body,
      ...init,
      headers: { authorization: `Bearer ${this.token}`, ...type, ...headers } as HeadersInit,
    });
  }

  /** The parsed reply. Throws unless it is a success. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read any shape
  async json<T = any>(path: string, json?: unknown): Promise<T> {
    const response = await this.fetch(path, { json });
    if (!response.ok) throw new Error(`${response.status} from ${path}: ${await response.text()}`);
    return response.json();
  }

  /** Starts a run: a string is a chat message, and `{ value }` is a workflow's input. */
  begin(entityId: string, input: string | { value: unknown }, conversationId?: string): Promise<Run> {
    const runInput =
      typeof input === "string"
        ? { kind: "messages", messages: [textMessage("user", input)] }
        : { kind: "value", ...input };
    return this.json("/chat/runs", { entityId, conversationId, input: runInput });
  }

  /** Waits until the run's view satisfies the condition; by default, until it halts. */
  async until(
    { id }: Pick<Run, "id">,
    isDone = (view: RunView) => view.status !== "running",
  ): Promise<RunLog & { view: RunView }> {
    for (const deadline = Date.now() + 25_000; ; await sleep(15)) {
      const log = await this.json<RunLog>(`/chat/runs/${id}`);
      const view = applyEvents(emptyRun(), log.events);
      if (isDone(view)) return { ...log, view };
      if (Date.now() > deadline) throw new Error(`The run never got there: ${JSON.stringify(view).slice(0, 2000)}`);
    }
  }

  async run(...start: Parameters<Devui["begin"]>): Promise<RunLog & { view: RunView }> {
    return this.until(await this.begin(...start));
  }

  async #launch(port: string): Promise<void> {
    const { dir = this.project.dir, args = ["--tracing"], env, cli = CLI } = this.options;
    this.output = "";
    this.process = spawn(
      process.execPath,
      [cli, dir, "--no-open", "--port", port, "--data-dir", this.project.dataDir, ...args],
      {
        cwd: this.project.root,
        env: { ...cleanEnv(), OPENAI_BASE_URL: this.model.url, ...env },
      },
    );
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer) => {
        this.output += chunk;
        const match = /(?:Open|API) +(http:\/\/[^/\s]+)(?:\S*(?:\?token=| \(token: )([^\s)]+))?.*\n/.exec(this.output);
        if (!match) return;
        [this.url, this.token] = [match[1], match[2] ?? ""];
        resolve();
      };
      this.process.stdout?.on("data", read);
      this.process.stderr?.on("data", read);
      this.process.once("close", (code) => reject(new Error(`devui exited with ${code}: ${this.output}`)));
    });
  }
}
