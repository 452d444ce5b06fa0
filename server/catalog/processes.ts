import { type ChildProcess, fork } from "node:child_process";
import type { Channel, WorkerMessage } from "../trace/report.ts";
import { distFile } from "./dist.ts";
import { OPTIMISER_FLAGS } from "./optimiser.ts";

/** Starting a spare would slow runs down, so it waits for this long a pause in them, up to a limit. */
const RESTOCK_PAUSE_MS = 300;
const RESTOCK_LIMIT_MS = 2000;
const STDERR = 2;

/** Forks workers, and keeps one started so that loading an entity does not wait for Node. */
export class Processes {
  #spare?: ChildProcess;
  #restock?: NodeJS.Timeout;

  /** A command needs one worker and no spare, and keeps standard output for its own result. */
  constructor(private readonly purpose: "server" | "command" = "server") {
    this.#spare = this.#fork();
  }

  take(): Channel {
    const child = this.#spare?.connected ? this.#spare : this.#fork();
    this.#spare = undefined;
    clearTimeout(this.#restock);
    const latestMs = performance.now() + RESTOCK_LIMIT_MS;
    this.#restock = setTimeout(() => {
      this.#restock = undefined;
      if (this.purpose === "server") this.#spare = this.#fork();
    }, RESTOCK_PAUSE_MS);
    const postpone = () => performance.now() < latestMs && this.#restock?.refresh();

    return {
      // A failed send means that the process is gone, which `close` reports.
      send: (message) => child.send(message, () => {}),
      listen(onMessage, onExit) {
        child.on("message", (message: WorkerMessage) => {
          if (message.type === "reports") postpone();
          onMessage(message);
        });
        child.once("close", (code, signal) => {
          const hint = signal === "SIGABRT" || signal === "SIGKILL" ? ", as happens when memory runs out" : "";
          onExit(signal ? `it was ended by ${signal}${hint}` : `it exited with code ${code}`);
        });
      },
      kill: () => child.kill("SIGKILL"),
    };
  }

  close(): void {
    clearTimeout(this.#restock);
    this.#restock = undefined;
    this.#spare?.kill("SIGKILL");
  }

  #fork(): ChildProcess {
    return forkWorker(this.purpose === "server" ? "inherit" : STDERR);
  }
}

function forkWorker(stdout: "inherit" | number): ChildProcess {
  const { DEVUI_AUTH_TOKEN, ...env } = process.env;
  // A group of its own lets what it starts, such as an MCP server, end with it even when it is killed.
  const detached = process.platform !== "win32";
  const child = fork(distFile("worker.js"), {
    env,
    detached,
    execArgv: OPTIMISER_FLAGS,
    stdio: ["ignore", stdout, "inherit", "ipc"],
  });
  if (detached) child.once("exit", () => killGroup(child.pid as number));
  return child.on("error", (error) => console.error(`A worker process failed: ${error.message}`));
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // The worker left nothing running.
  }
}
