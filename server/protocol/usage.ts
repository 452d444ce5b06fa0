/** Token counts. A missing count is unknown, not zero. Cache counts are part of input; reasoning is part of output. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
}

const COUNTS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "reasoningTokens"] as const;

export function addUsage(a: Usage, b: Usage | undefined): Usage {
  const sum = { ...a };
  for (const key of COUNTS) if (b?.[key] !== undefined) sum[key] = (a[key] ?? 0) + b[key];
  return sum;
}

export const isKnown = (usage: Usage | undefined): usage is Usage =>
  usage?.inputTokens !== undefined || usage?.outputTokens !== undefined;
