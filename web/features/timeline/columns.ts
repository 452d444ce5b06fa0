export interface Columns {
  /** The width of everything to the left of the bars. */
  labels: number;
  track: number;
  /** With room for the operation in names, and for input and output tokens apart. */
  isRoomy: boolean;
  /** With room for cost and self time. */
  isWide: boolean;
}

export function columnsFor(width: number): Columns {
  const labels = Math.round(Math.min(580, Math.max(232, width * 0.6)));
  return { labels, track: Math.max(0, width - labels), isRoomy: labels >= 320, isWide: labels >= 460 };
}

export const CELL = "shrink-0 truncate pl-1.5 text-right tabular-nums";
export const tokensCell = ({ isWide }: Columns): string => (isWide ? "w-22" : "w-11");
