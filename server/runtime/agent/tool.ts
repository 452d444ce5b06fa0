import { hash } from "node:crypto";
import { isDeepStrictEqual, types } from "node:util";
import type { ToolInfo } from "../../protocol/entity.ts";
import type { Usage } from "../../protocol/usage.ts";
import { checkOptions, type KeysOf } from "../check-options.ts";
import type { ToolDefinition } from "../models/model.ts";
import { type OutputOf, requireJsonSchema, type Schema } from "../schema.ts";

export interface ToolContext {
  /** Aborts when the run is stopped. */
  signal: AbortSignal;
  callId: string;
  /** Adds tokens that the tool spent to the run's total. */
  reportUsage(usage: Usage): void;
}

/** A failure whose message is meant for the model. Of any other, it is told only that the tool failed. */
export class ToolError extends Error {
  override name = "ToolError";
}

export interface ToolOptions<S extends Schema> {
  name: string;
  description?: string;
  /** The schema of the arguments, an object. Without it the tool takes none. */
  input?: S;
  /** Pauses the run until a person approves the call. */
  needsApproval?: boolean | ((args: OutputOf<S>) => boolean | Promise<boolean>);
  /** Without it, a call ends the run and is handed to the caller. */
  execute?: (args: OutputOf<S>, context: ToolContext) => unknown;
  /** After this many calls in one run, further calls get an error. */
  maxInvocations?: number;
  /** After this many failed calls in one run, further calls get an error. */
  maxInvocationExceptions?: number;
  /** It does nothing but run an agent, so a replay runs it even where other tools are answered from the recording. */
  runsAgent?: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: tools with different arguments share one list
export type Tool<S extends Schema = Schema<any>> = Readonly<ToolOptions<S> & ToolDefinition>;

const OPTIONS: KeysOf<ToolOptions<Schema>> = {
  name: true,
  description: true,
  input: true,
  needsApproval: true,
  execute: true,
  maxInvocations: true,
  maxInvocationExceptions: true,
  runsAgent: true,
};
const NO_PARAMETERS = { type: "object", properties: {} };

export function tool<S extends Schema = Schema<Record<string, never>>>(options: ToolOptions<S>): Tool<S> {
  const { name, input } = options;
  if (!/^[\w-]{1,64}$/.test(name ?? "")) {
    throw new TypeError(`"${name}" is not a tool name that providers accept. Use 1 to 64 letters, digits, _ or -.`);
  }
  // A copy of a tool brings the `parameters` that were derived for it.
  const { parameters: derived, ...given } = options as Tool<S>;
  checkOptions(`The tool "${name}"`, input || isDeepStrictEqual(derived, NO_PARAMETERS) ? given : options, OPTIONS);
  if (types.isGeneratorFunction(options.execute)) {
    throw new TypeError(`The execute of the tool "${name}" is a generator. Return the result instead.`);
  }
  const parameters = input ? requireJsonSchema(input, `The tool "${name}"`) : NO_PARAMETERS;
  if (typeof parameters.type === "string" && parameters.type !== "object") {
    throw new TypeError(`The input of the tool "${name}" is a ${parameters.type}. Wrap it in an object schema.`);
  }
  return Object.freeze({ ...options, parameters: { type: "object", ...parameters } });
}

/** Any text as a name that providers accept. Names that differ only in what is lost, such as Japanese ones, stay apart. */
export function toToolName(text: string): string {
  const name = text.replace(/[^\w-]+/g, "_");
  const losesLetters = name.length > 64 || /[^\0-\x7f]/.test(text);
  return losesLetters ? `${name.slice(0, 57)}_${hash("sha256", text).slice(0, 6)}` : name;
}

export const definitionOf = ({ name, description, parameters }: Tool): ToolDefinition => ({
  name,
  description,
  parameters,
});

export const infoOf = (tool: Tool): ToolInfo => ({ ...definitionOf(tool), needsApproval: Boolean(tool.needsApproval) });
