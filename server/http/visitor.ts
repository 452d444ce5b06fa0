// What user mode lets out. Each function names what it keeps, so a new field or event stays private until it is added.
import { hash } from "node:crypto";
import type { EntityDetail } from "../protocol/entity.ts";
import type { HumanRequest, RunEvent } from "../protocol/events.ts";
import type { Failure } from "../protocol/failure.ts";
import type { Message, Part, ToolCall } from "../protocol/message.ts";
import type { Run } from "../protocol/run.ts";
import { visitorData, visitorText } from "./visitor-data.ts";

export const apology = (reference: string): string => `Something went wrong. Reference: ${reference}`;

/** The terminal prints a failed run's cause under the same reference. */
export const referenceOf = (runId: string): string => runId.slice(-8);

/** The same for a failure to load. */
export const loadReferenceOf = ({ id, error }: Pick<EntityDetail, "id" | "error">): string =>
  hash("sha256", JSON.stringify([id, error])).slice(0, 8);

function visitorEntity({ id, kind, name, description, status, info, error }: EntityDetail): EntityDetail {
  const { starters, offlineModel, inputSchema } = info ?? {};
  return {
    id,
    kind,
    name,
    description,
    status,
    error: error && { type: "Error", message: apology(loadReferenceOf({ id, error })) },
    info: info && { kind: info.kind, starters, offlineModel, inputSchema },
  };
}

function visitorRun({ id, entityId, conversationId, status, title, startedAt, haltedAt, usage }: Run): Run {
  return { id, entityId, conversationId, status, title, startedAt, haltedAt, usage, hadErrors: false };
}

const visitorCall = ({ type, id, name, arguments: args }: ToolCall): ToolCall => ({ type, id, name, arguments: args });

/** A visitor sees that a tool ran. Its arguments are shown only for approval, and its result never. */
function visitorPart(part: Part): Part {
  switch (part.type) {
    case "text":
      return { type: "text", text: visitorText(part.text) };
    case "reasoning":
      // Reasoning quotes the instructions.
      return { type: "reasoning", text: "" };
    case "file":
      return { type: part.type, mediaType: part.mediaType, filename: part.filename, data: part.data, url: part.url };
    case "tool_call":
      return { ...visitorCall(part), arguments: "{}" };
    case "tool_result":
      return { type: part.type, id: part.id, name: part.name, output: "", isError: part.isError };
  }
}

const visitorMessage = (message: Message): Message => ({
  ...message,
  parts: message.role === "system" ? [] : message.parts.map(visitorPart),
});

const visitorRequest = (request: HumanRequest): HumanRequest =>
  request.kind === "approval"
    ? { ...request, call: visitorCall(request.call) }
    : { ...request, data: visitorData(request.data) };

/** One event for each, so that numbering is the same in both modes. */
function visitorEvent(event: RunEvent, runId: string): RunEvent {
  const error: Failure = { type: "Error", message: apology(referenceOf(runId)) };
  const { author, executorId } = event as { author?: string; executorId?: string };
  const source = { author, executorId };
  switch (event.type) {
    case "run_started":
    case "run_resumed":
    case "superstep_started":
    case "superstep_completed":
    case "usage":
    case "output_streamed":
      return event;
    case "output":
    case "intermediate":
      return { ...event, data: visitorData(event.data) };
    case "run_halted":
      return { type: event.type, at: event.at, status: event.status, error: event.error && error };
    case "text_delta":
      return { ...source, type: event.type, partId: event.partId, text: visitorText(event.text) };
    case "file":
    case "tool_call":
    case "tool_result":
      return { ...source, ...visitorPart(event) } as RunEvent;
    case "request":
      return { ...source, type: event.type, request: visitorRequest(event.request) };
    case "reply_replaced":
      return { ...source, type: event.type, messages: event.messages.map(visitorMessage) };
    case "executor_invoked":
    case "executor_completed":
      return { type: event.type, executorId: event.executorId, data: null };
    case "executor_failed":
      return { type: event.type, executorId: event.executorId, error };
    case "warning":
      if (event.cutOffBy)
        return { ...source, type: event.type, message: "The reply was cut short.", cutOffBy: event.cutOffBy };
  }
  return { type: "usage", usage: {} };
}

/** What one request may see of each thing. */
export interface Lens {
  entity(entity: EntityDetail): EntityDetail;
  run(run: Run): Run;
  message(message: Message): Message;
  events(events: RunEvent[], runId: string): RunEvent[];
}

const same = <T>(value: T): T => value;
const DEVELOPER: Lens = { entity: same, run: same, message: same, events: same };
const VISITOR: Lens = {
  entity: visitorEntity,
  run: visitorRun,
  message: visitorMessage,
  events: (events, runId) => events.map((event) => visitorEvent(event, runId)),
};

export const lensOf = ({ visitor }: { visitor?: string }): Lens => (visitor ? VISITOR : DEVELOPER);
