import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { Devui, type DevuiOptions } from "./devui.ts";

/** A server that is closed when the current test ends. */
export async function devuiForTest(options?: DevuiOptions): Promise<Devui> {
  const devui = await Devui.start(options);
  onTestFinished(() => devui.close());
  return devui;
}

/** For `expect.poll`, on a machine that may be slow. */
export const PATIENTLY = { timeout: 20_000, interval: 25 };

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, a dead process lingers as a zombie.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
