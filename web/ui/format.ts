import { isKnown, type Usage } from "../../server/protocol/usage.ts";
import type { Cost } from "../../server/trace/cost.ts";

const exact = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatNumber = (value: number): string => exact.format(value);

export const formatCount = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Exact below 10,000. A missing count is unknown, never zero. */
export function formatTokens(count: number | null | undefined): string {
  if (count === undefined || count === null) return "unknown";
  return count < 10_000 ? exact.format(count) : compact.format(count);
}

export const formatUsage = (usage: Usage | undefined): string =>
  isKnown(usage) ? `${formatTokens(usage.inputTokens)} in · ${formatTokens(usage.outputTokens)} out` : "tokens unknown";

export function formatDuration(ms: number): string {
  if (ms <= 0) return "0 ms";
  if (ms < 0.9995) return `${Math.round(ms * 1000)} µs`;
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 59_950) return `${threeDigits.format(ms / 1000)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes >= 1024 ** 3) return `${threeDigits.format(bytes / 1024 ** 3)} GB`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${threeDigits.format(bytes / 1024 ** 2)} MB`;
}

/** How long ago, as short as a list needs it. */
export function formatAge(atMs: number, nowMs: number): string {
  const minutes = Math.floor((nowMs - atMs) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

let dateAndTime: Intl.DateTimeFormat | undefined;

export function formatTime(atMs: number): string {
  // Making one takes milliseconds.
  dateAndTime ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return Number.isNaN(new Date(atMs).getTime()) ? "unknown" : dateAndTime.format(atMs);
}

const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** With as many decimals as give a small amount two digits. */
export function formatUsd(usd: number): string {
  if (usd === 0 || usd >= 0.1) return cents.format(usd);
  return `$${usd.toFixed(Math.min(8, Math.max(4, 1 - Math.floor(Math.log10(usd)))))}`;
}

/** With calls that could not be priced it is a lower bound, and without any that could it is unknown. */
export function formatCost({ usd, unpricedCalls }: Cost): string {
  if (unpricedCalls === 0) return formatUsd(usd);
  return usd > 0 ? `≥ ${formatUsd(usd)}` : "unknown";
}
