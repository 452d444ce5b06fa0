// What the orchestrations have in common.
import type { AgentEvent } from "../../protocol/events.ts";
import { isObject, type JsonObject, tryParse } from "../../protocol/json.ts";
import type { Message } from "../../protocol/message.ts";
import type { MaybeAsync } from "../maybe-async.ts";
import type { AgentExecutorOptions, AgentLike } from "../workflow/agent-executor.ts";
import { WorkflowBuilder, type WorkflowOptions } from "../workflow/builder.ts";
import { asHeardBy, type ChatInput, chatMessages } from "../workflow/conversation.ts";
import { type Executor, type ExecutorContext, executor, idOf } from "../workflow/executor.ts";
import { WorkflowBuildError } from "../workflow/graph.ts";
import { type Step, toExecutor } from "../workflow/step.ts";
import type { Workflow } from "../workflow/workflow.ts";

export type TeamOptions = Omit<WorkflowOptions, "start">;
export type Team = Workflow<ChatInput>;

/** Ends a conversation when it holds. */
export type Termination = (conversation: Message[]) => MaybeAsync<boolean>;

/** After whose replies a person is asked. An empty answer approves; any other makes the agent try again. */
export type Review = boolean | Step[];

export function checkParticipants(pattern: string, participants: readonly Step[], minimum = 1): void {
  if (!Array.isArray(participants) || participants.length < minimum) {
    throw new WorkflowBuildError(
      "STRUCTURE",
      `${pattern}() needs at least ${minimum === 1 ? "one participant" : "two participants"}.`,
    );
  }
  const repeated = participants.map(idOf).find((id, index, ids) => ids.indexOf(id) !== index);
  if (repeated) throw new WorkflowBuildError("STRUCTURE", `${pattern}() has two participants named "${repeated}".`);
}

export function seat(
  participants: readonly Step[],
  review: Review = false,
  options?: AgentExecutorOptions,
): Executor[] {
  return participants.map((step) =>
    toExecutor(step, { ...options, review: Array.isArray(review) ? review.includes(step) : review }),
  );
}

/** A start that hands the conversation on. */
export const entrance = (id: string): Executor =>
  executor({ id, input: chatMessages, run: (messages, ctx) => ctx.send(messages) });

/** Lets `source` send to any of the targets, through one group. */
export function connect(builder: WorkflowBuilder, source: Executor, targets: Executor[]): void {
  if (targets.length > 1) builder.addFanOut(source, targets);
  else if (targets.length === 1) builder.addEdge(source, targets[0]);
}

/** An edge from the hub to each participant, and one back. A round takes two supersteps. */
export function star(hub: Executor, seats: Executor[], options: TeamOptions, maxRounds = 0): Team {
  const maxIterations = Math.max(100, 3 * maxRounds + 2);
  const builder = new WorkflowBuilder({ maxIterations, outputFrom: [hub], ...options, start: hub });
  connect(builder, hub, seats);
  for (const participant of seats) builder.addEdge(participant, hub);
  return builder.build();
}

export const rosterOf = (seats: Executor[]): string =>
  seats.map(({ id, description }) => `- ${id}${description ? `: ${description}` : ""}`).join("\n");

/** Models are careless with the case of a name. */
export const seatNamed = (seats: Executor[], name: string): Executor | undefined =>
  seats.find(({ id }) => id === name) ?? seats.find(({ id }) => id.toLowerCase() === name.trim().toLowerCase());

/** Asks a manager in private: its tokens count, and its words stay out of the chat. */
export async function consult(
  manager: AgentLike,
  conversation: Message[],
  prompt: string,
  ctx: ExecutorContext,
): Promise<string> {
  const options = ctx.agentOptions;
  const onEvent = (event: AgentEvent) => (event.type === "usage" || event.type === "warning") && options.onEvent(event);
  const history = structuredClone(conversation).map((message) => asHeardBy(manager.name, message));
  const { text, requests } = await manager.run(prompt, { ...options, onEvent, history });
  if (requests.length > 0)
    throw new TypeError(`"${manager.name}" manages a team, so its tools cannot ask for approval.`);
  return text;
}

/** Models like to put words or a code fence around their JSON. */
export function objectIn(text: string): JsonObject | undefined {
  const value = tryParse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  return isObject(value) ? value : undefined;
}
