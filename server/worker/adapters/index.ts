import type { Agent } from "../../runtime/agent/agent.ts";
import { kindOf } from "../../runtime/entity.ts";
import type { AdoptedAgent } from "../../runtime/frameworks/adopt.ts";
import { FOREIGN_KINDS, recognise } from "../../runtime/frameworks/recognise.ts";
import type { Workflow } from "../../runtime/workflow/workflow.ts";
import type { WorkflowAgent } from "../../runtime/workflow/workflow-agent.ts";
import type { Adapter } from "./adapter.ts";
import { adaptAgent } from "./agent.ts";
import { BareModel } from "./bare-model.ts";
import { adaptWorkflow } from "./workflow.ts";

const ACCEPTED = `an Agent, a workflow from WorkflowBuilder.build(), ${FOREIGN_KINDS}`;

export async function adapt(entity: unknown): Promise<Adapter> {
  if (entity instanceof BareModel) return entity;
  const foreign = kindOf(entity) ? (entity as Partial<AdoptedAgent>).foreign : recognise(entity);
  if (foreign) return (await import("./framework.ts")).adaptFramework(foreign);
  if (kindOf(entity) === "workflow") return adaptWorkflow(entity as Workflow);
  if (kindOf(entity) === "agent" && "workflow" in (entity as object)) {
    const agent = entity as WorkflowAgent;
    return adaptWorkflow(agent.workflow, agent.describe());
  }
  if (kindOf(entity) === "agent") return adaptAgent(entity as Agent);
  const finish = ["compile", "build"].find((method) => typeof Object(entity)[method] === "function");
  if (finish) throw new TypeError(`The export is ${describe(entity)}. Export what its ${finish}() returns.`);
  throw new TypeError(`The export is ${describe(entity)}. Export ${ACCEPTED}.`);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `the class ${value.name}`;
  if (typeof value !== "object") return `a ${typeof value}`;
  const name = value.constructor?.name;
  return name && name !== "Object"
    ? `an instance of ${name}`
    : `an object with the keys ${Object.keys(value).join(", ")}`;
}
