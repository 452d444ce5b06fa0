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
