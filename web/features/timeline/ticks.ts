import { type Frame, TRACK_PADDING } from "./viewport.ts";

const MIN_GAP = 52;
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].map((seconds) => seconds * 1000);

function roundStep(leastMs: number): number {
  const power = 10 ** Math.floor(Math.log10(leastMs));
  const steps = leastMs > 500 ? CLOCK_STEPS : [1, 2, 5, 10].map((factor) => factor * power);
  return steps.find((step) => step >= leastMs) ?? Math.ceil(leastMs / 3_600_000) * 3_600_000;
}

/** With as many digits as tell it from its neighbours. */
function labelOf(offsetMs: number, stepMs: number): string {
  const fixed = (unitMs: number, ms: number) =>
    Number((ms / unitMs).toFixed(Math.max(0, Math.ceil(-Math.log10(stepMs / unitMs) - 1e-9))));
  if (offsetMs === 0) return "0";
  if (offsetMs < 1000) return `${fixed(1, offsetMs)} ms`;
  if (offsetMs < 60_000) return `${fixed(1000, offsetMs)} s`;
  const minutes = Math.floor(offsetMs / 60_000);
  const seconds = fixed(1000, offsetMs % 60_000);
  const hours = Math.floor(minutes / 60);
  return [hours && `${hours}h`, minutes % 60 && `${minutes % 60}m`, seconds && `${seconds}s`].filter(Boolean).join(" ");
}

/** Round times since the start of the trace, in view and outside the folds. */
export function ticksOf({ scale, from, to }: Frame, width: number): { atMs: number; label: string }[] {
  const stepMs = roundStep(((to - from) * scale.lengthMs * MIN_GAP) / Math.max(MIN_GAP, width - 2 * TRACK_PADDING));
  const originMs = scale.whole.startMs;
  const edges = [originMs, ...scale.folds.flatMap(({ startMs, endMs }) => [startMs, endMs]), Infinity];
  const ticks = [];
  for (let index = 0; index < edges.length; index += 2) {
    const first = Math.ceil((Math.max(edges[index], scale.timeAt(from)) - originMs) / stepMs);
    const last = Math.floor((Math.min(edges[index + 1], scale.timeAt(to)) - originMs) / stepMs);
    for (let count = first; count <= last; count++) {
      ticks.push({ atMs: originMs + count * stepMs, label: labelOf(count * stepMs, stepMs) });
    }
  }
  return ticks;
}
