import { Worker } from "node:worker_threads";
import type { Outbox } from "./outbox.ts";

/** This process and those that it started, which share its group. Windows ends a process's children with it. */
const EVERYONE = process.platform === "win32" ? process.pid : -process.pid;
const FLUSH = "agent-devui.flush";

// Only the inspector can run code on a thread that is in a loop.
const WATCH = `
  const { server, additions } = require("node:worker_threads").workerData;
  let seen = 0;
  let asked = 0;
  function askToFlush() {
    asked = seen;
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: 'globalThis[Symbol.for("${FLUSH}")](' + seen + ")" });
    session.disconnect();
  }
  setInterval(() => {
    const count = Atomics.load(additions, 0);
    try {
      if (count !== 0 && count === seen && count !== asked) askToFlush();
    } catch {}
    seen = count;
    try {
      if (process.ppid === server && process.kill(server, 0)) return;
    } catch {}
    process.kill(${EVERYONE}, "SIGKILL");
  }, 250);
`;

/**
 * Does on a thread of its own what must happen though user code never yields. It ends this process when the server is
 * gone, and has the outbox sent when that has lain untouched, so that the step which hangs can be seen.
 */
export function startWatchdog(outbox: Outbox): void {
  const { additions } = outbox;
  // An outbox that has changed meanwhile may be in the middle of another change.
  Reflect.set(globalThis, Symbol.for(FLUSH), (seen: number) => void (additions[0] === seen && outbox.flush()));
  new Worker(WATCH, { eval: true, workerData: { server: process.ppid, additions }, execArgv: [] }).unref();
}

/** For when the server is not there to end what this process leaves behind. */
export function exitWithChildren(): void {
  process.on("exit", () => process.kill(EVERYONE, "SIGKILL"));
  process.exit();
}
