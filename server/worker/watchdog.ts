import { Worker } from "node:worker_threads";

/** This process and those that it started, which share its group. Windows ends a process's children with it. */
const EVERYONE = process.platform === "win32" ? process.pid : -process.pid;

const WATCH = `
  const server = require("node:worker_threads").workerData;
  setInterval(() => {
    try {
      if (process.ppid === server && process.kill(server, 0)) return;
    } catch {}
    process.kill(${EVERYONE}, "SIGKILL");
  }, 500);
`;

/** Ends this process when the server is gone. It has a thread of its own because user code may never yield. */
export function dieWithServer(): void {
  new Worker(WATCH, { eval: true, workerData: process.ppid, execArgv: [] }).unref();
}

/** For when the server is not there to end what this process leaves behind. */
export function exitWithChildren(): void {
  process.on("exit", () => process.kill(EVERYONE, "SIGKILL"));
  process.exit();
}
