import { foldArea, mergeBodies, type SavedRequest } from "../../protocol/checkpoint.ts";
import type { RunEvent, RunInput, WorkflowEvent } from "../../protocol/events.ts";
import { isObject, toJson } from "../../protocol/json.ts";
import type { Job } from "../../protocol/worker.ts";
import { isAgentResponse, spoken } from "../../runtime/workflow/conversation.ts";
import type { CycleOptions } from "../../runtime/workflow/cycle.ts";
import type { Workflow } from "../../runtime/workflow/workflow.ts";
import type { Adapter } from "./adapter.ts";
import { coerce, coerceInput } from "./coerce.ts";

export function adaptWorkflow(workflow: Workflow, info = workflow.describe()): Adapter {
  function inputOf(given: RunInput, { history }: Job): unknown {
    const input = coerceInput(given, info.inputSchema);
    return input.kind === "value" ? input.value : [...spoken(history), ...input.messages];
  }

  return {
    info,
    check: (job) =>
      job.input
        ? workflow.checkInput(inputOf(job.input, job))
        : workflow.checkResume(job.checkpoints ?? [], answersOf(job)),
    async run(job, { signal, emit, saveCheckpoint }) {
      const options: CycleOptions = {
        signal,
        conversationId: job.conversationId,
        checkpoints: { save: saveCheckpoint },
        onPause: "reopen",
        onEvent(event) {
          if (!("streamed" in event && event.streamed)) emit(toRunEvent(event));
          else if (event.type === "output") emit({ type: "output_streamed", executorId: event.executorId });
        },
      };
      const result = job.input
        ? await workflow.run(inputOf(job.input, job), options)
        : await workflow.resume(job.checkpoints ?? [], { ...options, answers: answersOf(job) });
      return result.status;
    },
  };
}

function answersOf({ answers = {}, checkpoints = [] }: Job): Record<string, unknown> {
  // Another kind of entity may have had this id when the run paused; the engine says so.
  const isReadable = checkpoints.length > 0 && checkpoints.every(({ body }) => isObject(body) && "changes" in body);
  const pending = isReadable ? foldArea<SavedRequest>(mergeBodies(checkpoints), "requests") : undefined;
  const entries = Object.entries(answers).map(([id, answer]) => {
    const request = pending?.get(id)?.request;
    return [id, coerce(answer, request?.kind === "input" ? request.schema : { type: "boolean" })];
  });
  return Object.fromEntries(entries);
}

function toRunEvent(event: WorkflowEvent): RunEvent {
  if (event.type === "file" || !("data" in event)) return event as RunEvent;
  // People want to read an agent's answer, not the conversation that travels with it.
  const isOutput = event.type === "output" || event.type === "intermediate";
  const { data } = event;
  if (isOutput) return { ...event, data: toJson(isAgentResponse(data) ? (data.value ?? data.text) : data) };
  return { ...event, data: toJson(Array.isArray(data) ? data.map(withoutConversation) : withoutConversation(data)) };
}

/** The log holds what was said already. With it in every step, a chat would grow with the square of its length. */
const withoutConversation = (data: unknown): unknown =>
  isAgentResponse(data) ? { ...data, conversation: undefined } : data;
