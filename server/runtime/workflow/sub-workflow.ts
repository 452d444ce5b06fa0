import { randomUUID } from "node:crypto";
import { foldArea, mergeBodies, type SavedRequest } from "../../protocol/checkpoint.ts";
import { decode } from "../../protocol/codec.ts";
import type { WorkflowEvent } from "../../protocol/events.ts";
import { isObject } from "../../protocol/json.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { PATH_SEPARATOR } from "../../protocol/workflow.ts";
import { andThen } from "../maybe-async.ts";
import { jsonSchemaOf, plainSchema, type Schema } from "../schema.ts";
import { fromCheckpoint, fromInput } from "./beginning.ts";
import type { StepContext } from "./context.ts";
import { type Beginning, runCycle } from "./cycle.ts";
import { defineExecutor, type Executor, type Undeclared } from "./executor.ts";
import type { Workflow } from "./workflow.ts";

export interface SubWorkflowOptions {
  /** Default: the workflow's name. */
  id?: string;
  /** Its outputs are sent on as messages (default), or become outputs of the parent. */
  outputs?: "send" | "output";
  /** Its requests go to a person (default), or along the parent's edges as a `SubWorkflowRequest`. */
  requests?: "ask" | "send";
}

export interface SubWorkflowRequest {
  subWorkflowRequest: string;
  data: unknown;
}

/** What an executor sends back to answer a `SubWorkflowRequest`, with the same `subWorkflowRequest`. */
export interface SubWorkflowResponse {
  subWorkflowRequest: string;
  answer: unknown;
}

const isResponse = (value: unknown): value is SubWorkflowResponse =>
  isObject(value) && typeof value.subWorkflowRequest === "string" && "answer" in value;

/**
 * A workflow as a step. Each message starts a run of its own. A builder does this itself for a bare workflow; call it
 * to pass options. Its own state holds the checkpoints of each paused run, and which run each request is from.
 */
export function workflowExecutor<Input>(
  { graph, stepId }: Workflow<Input>,
  { id = stepId, outputs = "send", requests = "ask" }: SubWorkflowOptions = {},
): Executor<Input | SubWorkflowResponse, unknown> {
  function forward(event: WorkflowEvent, ctx: StepContext): void {
    if (event.type === "output") {
      if (outputs === "send") ctx.send(event.data);
      else ctx.output(event.data, event);
    } else if (event.type !== "request" && !event.type.startsWith("superstep_")) ctx.scope.emit(event);
  }

  async function runChild(beginning: Beginning, runKey: string, ctx: StepContext): Promise<void> {
    const { ownState, path } = ctx;
    const onEvent = (event: WorkflowEvent) => forward(event, ctx);
    const result = await runCycle(graph, beginning, { ...ctx.agentOptions, onEvent, path, onPause: "restart" });
    if (result.status === "completed") return ownState.delete(runKey);

    ownState.set(runKey, result.checkpoints);
    for (const [requestId, pending] of foldArea<SavedRequest>(mergeBodies(result.checkpoints), "requests")) {
      const owner = ownState.get(`request ${requestId}`);
      if (owner === runKey) continue;
      if (owner)
        throw new TypeError(`Two runs of "${id}" made a request with the id "${requestId}". Give each its own.`);
      ownState.set(`request ${requestId}`, runKey);
      if (requests === "send") ctx.send({ subWorkflowRequest: requestId, data: decode(pending.data) });
      else ctx.ask({ ...pending, declaredBy: pending.declaredBy && id + PATH_SEPARATOR + pending.declaredBy });
    }
  }

  async function resumeChild(requestId: string, answer: unknown, ctx: StepContext): Promise<void> {
    const runKey = ctx.ownState.get<string>(`request ${requestId}`);
    if (!runKey) throw new RangeError(`No run of "${id}" is waiting for an answer to "${requestId}".`);
    ctx.ownState.delete(`request ${requestId}`);
    const chain = ctx.ownState.get<SavedCheckpoint[]>(runKey, []);
    await runChild(await fromCheckpoint(graph, chain, { [requestId]: answer }), runKey, ctx);
  }

  return defineExecutor({
    id,
    type: "WorkflowExecutor",
    description: graph.description,
    graph,
    input: graph.start.input && unparsed(graph.start.input, requests === "send"),
    async run(message, ctx) {
      if (requests === "send" && isResponse(message)) {
        await resumeChild(message.subWorkflowRequest, message.answer, ctx as StepContext);
      } else await runChild(await fromInput(graph, message), `run ${randomUUID()}`, ctx as StepContext);
    },
    onAnswer: (answer, _request, ctx) => resumeChild(ctx.requestId as string, answer, ctx as StepContext),
  });
}

/** Takes what the child takes, but leaves the parsing to it, so that a transform is applied once. */
function unparsed(input: Schema, takesResponses: boolean): Schema<Undeclared> {
  const jsonSchema = jsonSchemaOf(input) ?? {};
  return plainSchema(takesResponses ? { anyOf: [jsonSchema, { type: "object" }] } : jsonSchema, (value) => {
    if (takesResponses && isResponse(value)) return { value };
    return andThen(input["~standard"].validate(value), (result) => (result.issues ? result : { value }));
  });
}
