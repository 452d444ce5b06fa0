import { FileDiff, History, Pencil } from "lucide-react";
import { DEBUG_TAGS } from "../../../server/protocol/debug.ts";
import type { SpanRow } from "../../../server/trace/row.ts";

const MARKS = [
  [DEBUG_TAGS.DIFFERS, FileDiff, "Differs from the recording", "text-warning"],
  [DEBUG_TAGS.INJECTED, Pencil, "Answered by hand", "text-accent"],
  [DEBUG_TAGS.REPLAYED, History, "Replayed", "text-faint"],
] as const;

/** Says on a timeline's row that the debugger had a hand in the call. */
export function DebugMark({ row: { tags } }: { row: SpanRow }) {
  const mark = tags && MARKS.find(([tag]) => tags[tag]);
  if (!mark) return null;
  const [, Icon, label, colour] = mark;
  return (
    <span role="img" aria-label={label} title={label} className={`ml-1.5 ${colour}`}>
      <Icon className="size-3" />
    </span>
  );
}
