// Bodies of the debugger's routes. The browser imports only their types.
import { z } from "zod";
import { StartRun } from "./requests.ts";

const MAX_DELAY_MS = 10 * 60_000;

export const ReplayOptions = z.strictObject({
  tools: z.enum(["real", "recorded"]).default("real"),
  onDifference: z.enum(["stop", "keep", "live"]).default("stop"),
});
export type ReplayOptions = z.infer<typeof ReplayOptions>;

const position = z.number().int().min(0);

/** Fields that are left out stay as they are. */
export const CallEdit = z
  .strictObject({
    model: z.string().min(1),
    instructions: z.string(),
    /** Replaces every setting that is listed here, so one that is left out is unset. */
    settings: z
      .strictObject({
        temperature: z.number(),
        topP: z.number(),
        topK: z.number(),
        frequencyPenalty: z.number(),
        presencePenalty: z.number(),
        maxOutputTokens: z.number().int().min(1),
        seed: z.number().int(),
        stopSequences: z.array(z.string()),
      })
      .partial(),
    /** New text for parts of the prompt. Each applies only where the part still reads `was`. */
    texts: z.array(z.strictObject({ message: position, part: position, was: z.string(), text: z.string() })),
    arguments: z.json(),
    /** Stands in for a tool's result, or for a model's whole reply. */
    result: z.json(),
  })
  .partial();
export type CallEdit = z.infer<typeof CallEdit>;

/** Without `kind` or `name`, it holds for all. */
export const Breakpoint = z.strictObject({
  when: z.enum(["before", "after", "error"]),
  kind: z.enum(["model", "tool", "executor"]).optional(),
  name: z.string().optional(),
});
export type Breakpoint = z.infer<typeof Breakpoint>;

export const Breakpoints = z.strictObject({ breakpoints: z.array(Breakpoint).max(1000) });

export const Release = z.strictObject({
  /** `step` stops again at the next chance. `retry` makes a model or tool call once more. */
  action: z.enum(["continue", "step", "retry"]).default("continue"),
  edit: CallEdit.optional(),
  /** The call fails with this message. */
  fail: z.string().min(1).optional(),
  delayMs: z.number().min(0).max(MAX_DELAY_MS).optional(),
});
export type Release = z.infer<typeof Release>;

/** Without `input`, the run's own. */
export const Rerun = z.strictObject({ input: StartRun.shape.input.optional() });
export type Rerun = z.infer<typeof Rerun>;

export const SaveTest = z.strictObject({
  name: z.string().trim().min(1).max(100),
  tools: z.enum(["real", "recorded"]).default("recorded"),
  overwrite: z.boolean().default(false),
});
export type SaveTest = z.infer<typeof SaveTest>;
