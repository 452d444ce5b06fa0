import { createServer } from "node:net";

const RETRY_MS = 200;
const ATTEMPTS_BEFORE_WARNING = 15;

const isFree = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const probe = createServer().once("error", () => resolve(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(true)));
  });

/** Lets a Node debugger attach, on loopback. After a reload, the worker that this one replaces holds the port a little longer. */
export async function openInspector(port: number, attempt = 1): Promise<void> {
  if (await isFree(port)) return void (await import("node:inspector")).open(port, "127.0.0.1");
  if (attempt === ATTEMPTS_BEFORE_WARNING)
    console.error(`Port ${port} is taken, so no debugger can attach yet. Try --inspect-port.`);
  setTimeout(openInspector, RETRY_MS, port, attempt + 1).unref();
}
