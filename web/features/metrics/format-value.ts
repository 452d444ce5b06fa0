import { formatBytes, formatDuration } from "../../ui/format.ts";

const MS_PER_UNIT = new Map([
  ["s", 1000],
  ["ms", 1],
  ["us", 1e-3],
  ["ns", 1e-6],
]);

const plain = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A value in an OTLP unit. A unit that is not a time or a size is left to the chart's heading. */
export function formatValue(value: number | undefined, unit: string): string {
  if (value === undefined) return "–";
  const msPerUnit = MS_PER_UNIT.get(unit);
  if (value > 0 && msPerUnit) return formatDuration(value * msPerUnit);
  if (value > 0 && unit === "By") return formatBytes(Math.round(value));
  return (Math.abs(value) < 10_000 ? plain : compact).format(value);
}

/** What the heading has to say, because the values do not. */
export const unitLabel = (unit: string): string =>
  MS_PER_UNIT.has(unit) || unit === "By" || unit === "1" || /^\{.*\}$/.test(unit) ? "" : unit;
