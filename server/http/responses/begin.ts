// What a request to /v1/responses asks for: a new run, answers to a paused one, or a run from a checkpoint.
import type { ApiCall, RunInput } from "../../protocol/events.ts";
import { Refusal } from "../../protocol/failure.ts";
import { closeCalls, messagesOf } from "../../protocol/history.ts";
import type { Json } from "../../protocol/json.ts";
import { textMessage } from "../../protocol/message.ts";
import { answersIn } from "../../runs/intake.ts";
import type { Cycle } from "../../runs/runs.ts";
import type { Place, Task } from "../../runs/start.ts";
import type { Services } from "../services.ts";
import { nothingWaitsFor, resultsFor, waitsFor } from "./answers.ts";
import type { ApiCaller } from "./caller.ts";
import { type FoundCycle, findCycle } from "./cycles.ts";
import { wantsExtensions } from "./extensions.ts";
import { fromCheckpoint } from "./from-checkpoint.ts";
import { readItems } from "./input.ts";
import { resolveReferences } from "./references.ts";
import type { CreateResponse } from "./request.ts";

export async function begin(
  body: CreateResponse,
  caller: ApiCaller,
  services: Services,
): Promise<Cycle & Pick<ApiCall, "isThrowaway">> {
  const { runs, store } = services;
  const { input, model, metadata, background, previous_response_id: previousId } = body;
  const { visitor } = caller;
  const named = typeof body.conversation === "string" ? body.conversation : body.conversation?.id;
  if (named && previousId) {
    const message = "Give either conversation or previous_response_id, not both.";
    throw new Refusal(400, "invalid_request", message, "previous_response_id");
  }
  const previous = previousId ? findCycle(previousId, services, visitor, "previous_response_id") : undefined;
  const entityId = caller.entityId ?? previous?.run.entityId;
  if (!entityId) {
    throw new Refusal(400, "missing_entity", 'Name the entity in "model" or in "metadata.entity_id".', "model");
  }
  const api: ApiCall = {
    model: model ?? undefined,
    metadata: metadata ?? undefined,
    previousResponseId: previousId ?? undefined,
    background: background ?? undefined,
  };
  const conversationId = (previous?.run.conversationId ?? named) || undefined;
  const items = Array.isArray(input) ? resolveReferences(input, services, visitor) : [];
  const { messages, answers, outputs } = readItems(items, "input", visitor);
  if (typeof input === "string" && input) messages.push(textMessage("user", input));
  const checkpointId = body.checkpoint_id ?? body.extra_body?.checkpoint_id;

  if (checkpointId || answers.size + outputs.size > 0) {
    if (!conversationId) {
      const message =
        "Answers, outputs and checkpoints need the conversation or the previous_response_id that they belong to.";
      throw new Refusal(400, "missing_conversation", message, "conversation");
    }
    runs.conversation(conversationId, visitor);
    // A client that knows only OpenAI's items answers a workflow's request as it would a call.
    const all = new Map<string, Json>([...outputs, ...answers]);
    if (checkpointId) {
      if (visitor) throw new Refusal(403, "developer_mode_required", "User mode has no checkpoints.", "checkpoint_id");
      return fromCheckpoint({ conversationId, checkpointId, answers: all, api }, services);
    }
    const paused = store.runs.unfinished(conversationId).findLast((run) => waitsFor(run, all, store));
    if (paused && messages.length > 0) {
      throw new Refusal(
        400,
        "invalid_request",
        "input: send the answers alone, and the next message after them.",
        "input",
      );
    }
    if (paused) return runs.answer(paused.id, Object.fromEntries(all), { visitor, api });
    for (const id of answers.keys()) throw nothingWaitsFor(id);
    messages.unshift(resultsFor(outputs, store.conversations.history(conversationId)));
  }

  const isValue = typeof input === "object" && !Array.isArray(input);
  if (!isValue && messages.length === 0) throw new Refusal(400, "invalid_request", "input: it is empty.", "input");
  const runInput: RunInput = isValue ? { kind: "value", value: input } : { kind: "messages", messages };
  const task: Task = { entityId, input: runInput, modelCall: caller.modelCall };

  // A conversation is kept by its nature, and a background response has to be fetched later.
  const isThrowaway = body.store === false && !background && !named;
  const by = { ...caller, api };
  const place = previous ? placeAfter(previous, task, isThrowaway, services) : named || { history: [] };

  if (typeof place !== "string") {
    const cycle = await runs.start(task, place, isThrowaway ? { ...by, api: { ...api, isThrowaway } } : by);
    return { ...cycle, isThrowaway };
  }
  const isOwnId = named && wantsExtensions(api) && !visitor && (await isCallersOwnId(named, entityId, services));
  return runs.start(task, isOwnId ? { id: named, history: [] } : place, by).catch((error) => {
    if (!previous || (error as Refusal).code !== "conversation_busy") throw error;
    return runs.start(task, branchAt(previous, services), by);
  });
}

/** The response's own conversation if nothing has followed it. Otherwise a new one branches off there. */
function placeAfter(previous: FoundCycle, task: Task, isThrowaway: boolean, services: Services): Place {
  const { run, view, isLatest } = previous;
  if (view.status === "running") {
    throw new Refusal(409, "response_in_progress", "That response is still in progress.", "previous_response_id");
  }
  const [last] = services.store.conversations.messages(run.conversationId, { order: "desc", limit: 1 });
  const isAtEnd = isLatest && run.entityId === task.entityId && (!last || last.runId === run.id);
  return isAtEnd && (!isThrowaway || answersIn(task.input, view)) ? run.conversationId : branchAt(previous, services);
}

function branchAt({ run, view }: FoundCycle, { store }: Services): Place {
  const history = [...store.conversations.historyBefore(run.conversationId, run.id), ...messagesOf(view)];
  return { history: view.status === "completed" ? history : closeCalls(history) };
}

/** Scripts for Microsoft's DevUI make up ids. An agent's missing `conv_` id is lost history, which must not pass unseen. */
async function isCallersOwnId(id: string, entityId: string, { store, catalog }: Services): Promise<boolean> {
  if (store.conversations.get(id) || !/^[\w.:-]{1,128}$/.test(id)) return false;
  return !id.startsWith("conv_") || (await catalog.describe(entityId)).kind === "workflow";
}
