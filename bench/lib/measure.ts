import { readFileSync } from "node:fs";

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

export const median = (values: number[]): number => percentile(values, 0.5);

export async function elapsedMs(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median time of `runs` calls, after `warm` that do not count. */
export async function medianMs(work: () => unknown, { warm = 3, runs = 9 } = {}): Promise<number> {
  const samples: number[] = [];
  for (let i = 0; i < warm + runs; i++) samples.push(await elapsedMs(work));
  return median(samples.slice(warm));
}

/** Prints one figure. */
export function report(label: string, value: number, unit: string, target?: string): void {
  const digits = value < 100 && !Number.isInteger(value) ? 1 : 0;
  const figure = value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  console.log(`  ${label.padEnd(72)}${figure.padStart(10)} ${unit}${target ? `  (target: ${target})` : ""}`);
}

/** A process and all that it started. Linux only. */
export function familyOf(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return [pid, ...children.flatMap((child) => familyOf(Number(child)))];
}

/** The proportional set size of a process family. Linux only. */
export function memoryMb(pid: number): number {
  const sizeOf = (member: number) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${member}/smaps_rollup`, "utf8"))?.[1] ?? 0);
  return familyOf(pid).reduce((sum, member) => sum + sizeOf(member), 0) / 1024;
}

export const workersOf = (pid: number): number[] =>
  familyOf(pid).filter((member) => readFileSync(`/proc/${member}/cmdline`, "utf8").includes("worker.js"));

/** The most memory that a process has had resident. Linux only. */
export const peakMb = (pid: number): number =>
  Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
