import { Worker } from "node:worker_threads";

const WATCH = `
  const server = require("node:worker_threads").workerData;
  setInterval(() => {
    try {
      if (process.ppid === server && process.kill(server, 0)) return;
    } catch {}
    process.kill(process.pid, "SIGKILL");
  }, 500);
`;

/** Ends this process when the server is gone. It has a thread of its own because user code may never yield. */
export function dieWithServer(): void {
  new Worker(WATCH, { eval: true, workerData: process.ppid, execArgv: [] }).unref();
}
