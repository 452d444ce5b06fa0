// Tries each stated limit from both sides, on a new server with a capped heap. Linux only.
// "Other" is the largest worker or command. LIMITS=PATTERN tries only those whose name matches.
import { setTimeout as sleep } from "node:timers/promises";
import { Devui } from "../server/testing/devui.ts";
import { elapsedMs, familyOf, peakMb } from "./lib/measure.ts";
import { ENTITY_LIMITS } from "./limits/entities.ts";
import { CAPPED_HEAP, FILES, type Limit } from "./limits/limit.ts";
import { REQUEST_LIMITS } from "./limits/requests.ts";
import { TELEMETRY_LIMITS } from "./limits/telemetry.ts";
import { VISITOR_LIMITS } from "./limits/visitors.ts";

const PEAK_MB = 2048;
const WORK_MS = 60_000;
const REFUSAL_MS = 3000;

/** Notes the peak of each process that this one has started, also of those that end meanwhile. */
function watchMemory(): () => Map<number, number> {
  const peaks = new Map<number, number>();
  const sample = () => {
    try {
      for (const pid of familyOf(process.pid).slice(1)) peaks.set(pid, Math.max(peaks.get(pid) ?? 0, peakMb(pid)));
    } catch {
      // One of them has just ended.
    }
  };
  const timer = setInterval(sample, 50);
  return () => {
    clearInterval(timer);
    sample();
    return peaks;
  };
}

async function trySide(limit: Limit, side: "under" | "past"): Promise<void> {
  const { args = [], env, files } = limit.options ?? {};
  const devui = await Devui.start({
    files: { ...FILES, ...files },
    args: ["--tracing", ...args],
    env: { ...CAPPED_HEAP, ...env },
  });
  const attempt = await limit.prepare(devui, limit[side]);
  const allowedMs = (side === "under" ? WORK_MS : REFUSAL_MS) + (limit.waitMs ?? 0);
  const stopWatching = watchMemory();
  let refusal: string | undefined;
  const ms = await elapsedMs(() =>
    Promise.race([attempt(), sleep(allowedMs + WORK_MS, undefined, { ref: false })]).catch((error) => {
      refusal = error.message;
    }),
  );
  const isAnswering = await devui.fetch("/health").then(
    ({ ok }) => ok,
    () => false,
  );
  const peaks = stopWatching();
  const serverMb = peaks.get(devui.process.pid as number) ?? 0;
  peaks.delete(devui.process.pid as number);
  const otherMb = Math.max(...peaks.values());
  await devui.close();

  const isRight = side === "under" ? refusal === undefined : limit.refusal.test(refusal ?? "");
  const faults = [
    !isRight && "wrong outcome",
    ms > allowedMs && "too slow",
    Math.max(serverMb, otherMb) > PEAK_MB && "too much memory",
    !isAnswering && "the server is gone",
  ].filter(Boolean);
  if (faults.length > 0) process.exitCode = 1;
  const figures = [limit[side], ms, serverMb, otherMb].map((n) => Math.round(n).toLocaleString("en").padStart(12));
  const outcome = refusal?.replace(/\s+/g, " ").slice(0, 160) ?? "works";
  const verdict = faults.length > 0 ? `FAILED (${faults.join(", ")}): ` : "";
  console.log(`  ${(side === "under" ? limit.name : "").padEnd(40)}${figures.join("")}  ${verdict}${outcome}`);
}

console.log(`  ${"".padEnd(40)}${["tried", "ms", "server MB", "other MB"].map((name) => name.padStart(12)).join("")}`);
for (const limit of [...REQUEST_LIMITS, ...VISITOR_LIMITS, ...ENTITY_LIMITS, ...TELEMETRY_LIMITS]) {
  if (!limit.name.match(process.env.LIMITS ?? "")) continue;
  await trySide(limit, "under");
  await trySide(limit, "past");
}
