const MIN_LABELS = 180;
const MIN_TRACK = 80;
const MAX_DEFAULT_LABELS = 600;

/** Which columns there is room for, and their widths in pixels. A column of width 0 is left out. */
export interface Columns {
  /** Everything to the left of the bars. */
  labels: number;
  track: number;
  /** Of each level of the tree. */
  indent: number;
  tokens: number;
  cost: number;
  self: number;
  time: number;
  /** Names keep their operation. */
  hasLongNames: boolean;
  /** Input and output tokens stand apart. */
  splitsTokens: boolean;
}

/** `share` is the part of the width that the user has dragged the labels to. */
export function columnsFor(width: number, hasUsage: boolean, share?: number): Columns {
  const wanted = share ? width * share : Math.min(MAX_DEFAULT_LABELS, Math.max(240, width * 0.6));
  const labels = Math.round(Math.max(MIN_LABELS, Math.min(wanted, width - MIN_TRACK)));
  const splitsTokens = labels >= 560;
  return {
    labels,
    track: Math.max(0, width - labels),
    indent: labels >= 300 ? 12 : 7,
    tokens: !hasUsage ? 0 : splitsTokens ? 92 : 42,
    cost: hasUsage && labels >= 400 ? 60 : 0,
    self: labels >= (hasUsage ? 460 : 400) ? 54 : 0,
    time: 50,
    hasLongNames: labels >= (hasUsage ? 320 : 300),
    splitsTokens,
  };
}
