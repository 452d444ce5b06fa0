import type { ToolResult } from "../../protocol/message.ts";
import type { AgentOptions } from "./options.ts";
import type { Tool } from "./tool.ts";

/** Counts one run's tool calls against the agent's limits. */
export class Limits {
  rounds = 0;
  #calls = 0;
  #failedRoundsInARow = 0;
  readonly #byTool = new Map<string, { calls: number; failures: number }>();

  constructor(private readonly options: AgentOptions) {}

  /** Counts a call that is about to run. False when the tool is used up. */
  admit({ name, maxInvocations = Infinity, maxInvocationExceptions = Infinity }: Tool): boolean {
    const counts = this.#countsOf(name);
    return counts.calls++ < maxInvocations && counts.failures < maxInvocationExceptions;
  }

  endRound(results: readonly ToolResult[]): void {
    const failed = results.filter((result) => result.error);
    for (const { name } of failed) this.#countsOf(name).failures++;
    this.rounds++;
    this.#calls += results.length;
    this.#failedRoundsInARow = failed.length > 0 ? this.#failedRoundsInARow + 1 : 0;
  }

  /** Counts a round from before a pause. */
  restoreRound(results: readonly ToolResult[]): void {
    for (const { name } of results) this.#countsOf(name).calls++;
    this.endRound(results);
  }

  /** The option whose limit now switches tools off, if any. */
  get reached(): string | undefined {
    const { maxIterations = 40, maxToolCalls = Infinity, maxConsecutiveErrors = 3 } = this.options;
    if (this.rounds >= maxIterations) return "maxIterations";
    if (this.#calls >= maxToolCalls) return "maxToolCalls";
    return this.#failedRoundsInARow >= maxConsecutiveErrors ? "maxConsecutiveErrors" : undefined;
  }

  #countsOf(name: string): { calls: number; failures: number } {
    const counts = this.#byTool.get(name) ?? { calls: 0, failures: 0 };
    this.#byTool.set(name, counts);
    return counts;
  }
}
