import clsx from "clsx";
import { CircleAlert, CirclePause, CircleSlash } from "lucide-react";
import type { SpanRow } from "../../../server/trace/row.ts";
import { CATEGORIES, categoryColor } from "../../ui/category.ts";
import { formatDuration } from "../../ui/format.ts";
import { useNow } from "../../ui/use-now.ts";

export function SpanIcon({ row, className }: { row: SpanRow; className?: string }) {
  if (row.error) return <CircleAlert role="img" aria-label="Failed" className={clsx("text-danger", className)} />;
  if (row.tags?.["devui.cancelled"]) {
    return <CircleSlash role="img" aria-label="Cancelled" className={clsx("text-faint", className)} />;
  }
  if (row.tags?.["devui.waiting"]) return <CirclePause className={clsx("text-warning", className)} />;
  const Icon = CATEGORIES[row.category].icon;
  return <Icon className={className} style={{ color: categoryColor(row.category) }} />;
}

/** The names of workflow and routing spans say what kind of span it is, but not whose. */
export function fullNameOf({ name, category, subject, tags }: SpanRow): string {
  const source = tags?.["message.source_id"];
  if (category === "routing" && source) return `${name} from ${source}`;
  return category === "workflow" && subject && !name.includes(subject) ? `${name} ${subject}` : name;
}

/** A span's name with its operation played down. When `isShort`, the icon has to stand for the operation. */
export function SpanName({ row, isShort, className }: { row: SpanRow; isShort?: boolean; className?: string }) {
  const name = fullNameOf(row);
  // Among workflow spans the icon is not enough: "session" and "run" must stay.
  const separator = isShort && name !== row.name && row.category === "workflow" ? "." : " ";
  const cut = row.category === "other" ? 0 : name.indexOf(separator) + 1;
  return (
    <span title={name} className={clsx("truncate", row.error && "text-danger", className)}>
      {cut > 0 && <span className={isShort ? "sr-only" : "text-faint"}>{name.slice(0, cut)}</span>}
      {name.slice(cut) || (cut === 0 && "(no name)")}
    </span>
  );
}

/** The time since a start, counting up. */
export function Elapsed({ sinceMs }: { sinceMs: number }) {
  return formatDuration(useNow(Date.now() - sinceMs < 60_000 ? 100 : 1000) - sinceMs);
}
