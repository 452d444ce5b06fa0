import { randomUUID } from "node:crypto";
import { stringify, toJson } from "../../protocol/json.ts";
import type { ToolRun } from "../../protocol/worker.ts";
import { traceExecution } from "../../runtime/agent/tool-call.ts";
import { parse, schemaFrom, ValidationError } from "../../runtime/schema.ts";
import { Telemetry } from "../../runtime/telemetry/telemetry.ts";
import type { Adapter, JobContext } from "./adapter.ts";

/** The tool and its parsed arguments. Throws if there is no such tool, or they do not fit it. */
export async function checkToolRun(adapter: Adapter, { name, arguments: given }: ToolRun) {
  const tool = (await adapter.listTools?.())?.find((candidate) => candidate.name === name);
  if (!tool) throw new ValidationError(`This entity has no tool named "${name}".`);
  if (!tool.execute) throw new ValidationError(`"${name}" has no execute function, so there is nothing to run.`);
  const what = `arguments for "${name}"`;
  if (tool.input) return { tool, args: await parse(tool.input, given, what) };
  // Such a tool parses its arguments itself. This check only names the field at fault, where it can read the schema.
  const described = await schemaFrom(tool.parameters).catch(() => undefined);
  if (described) await parse(described, given, what);
  return { tool, args: given };
}

/** One call without a model or middleware. Whoever filled in the arguments has approved it. */
export async function runTool(adapter: Adapter, run: ToolRun, { signal, emit }: JobContext): Promise<"completed"> {
  const valid = await checkToolRun(adapter, run);
  const call = { type: "tool_call", id: randomUUID(), name: run.name, arguments: stringify(run.arguments) } as const;
  const telemetry = new Telemetry(adapter.telemetry);
  const invocation = { telemetry, context: telemetry.context };
  const result = await traceExecution({ invocation, signal, emit }, { ...valid, call });
  emit({ type: "output", data: toJson(result) });
  return "completed";
}
