import type { AgentEvent } from "../../protocol/events.ts";
import { INTERNAL_SOURCE, PATH_SEPARATOR } from "../../protocol/workflow.ts";
import type { Middleware } from "../agent/middleware.ts";
import { checkOptions, type KeysOf } from "../check-options.ts";
import type { InputOf, OutputOf, Schema } from "../schema.ts";
import type { Graph } from "./graph.ts";
import type { State } from "./state.ts";

/** An executor, an agent or a workflow, or its id. */
export type StepRef = string | { readonly id: string; readonly name?: string; readonly stepId?: string };

export const idOf = (step: StepRef): string =>
  typeof step === "string" ? step : (step.stepId ?? step.name ?? step.id);

/** What a handler can do. It is good until the handler returns. */
export interface ExecutorContext<Sent = unknown> {
  /** Queues a copy of the value for the next superstep. With `to`, only the edge to that executor delivers it. */
  send(value: Sent, options?: { to?: StepRef }): void;
  /** Publishes a result; the run goes on. `streamed` says that an agent has already shown it. */
  output(value: unknown, options?: { streamed?: boolean }): void;
  /** Asks a person, and returns the request's id at once. `onAnswer` gets the answer. */
  request(data: unknown, answer?: Schema, options?: { id?: string }): string;
  /** Emits a `custom` event. */
  emit(name: string, data?: unknown): void;
  /** Shared by the executors of this run. */
  readonly state: State;
  /** This executor's own, in this run. Unlike a variable, it is saved in checkpoints. */
  readonly ownState: State;
  /** Aborts when the run is stopped or another executor fails. */
  readonly signal: AbortSignal;
  /** Who sent the message: several after a fan-in, none for input and answers. */
  readonly sources: string[];
  readonly superstep: number;
  /** In `onAnswer`, the id of the request. */
  readonly requestId?: string;
  /** Pass it to `agent.run()`, and the agent streams, counts its tokens and stops as part of this run. */
  readonly agentOptions: {
    signal: AbortSignal;
    conversationId?: string;
    middleware?: Middleware[];
    onEvent(event: AgentEvent): void;
  };
}

// biome-ignore lint/suspicious/noExplicitAny: without a schema, the handler's own annotation decides
export type Undeclared = any;

export interface ExecutorOptions<Input extends Schema, Sends extends Schema, Answer extends Schema> {
  id: string;
  description?: string;
  /** Messages that do not fit are dropped on the edge. Without it the executor takes everything. */
  input?: Input;
  /** What it sends. With it, an edge to an executor that cannot take that is a type error and a build error. */
  sends?: Sends;
  /** The schema of answers to its requests, unless `ctx.request` gives another. */
  answer?: Answer;
  run(message: OutputOf<Input>, ctx: ExecutorContext<InputOf<Sends>>): unknown;
  onAnswer?(answer: OutputOf<Answer>, request: Undeclared, ctx: ExecutorContext<InputOf<Sends>>): unknown;
}

/** An immutable definition, which any number of workflows and runs can share. */
export interface Executor<Takes = Undeclared, Sends = Undeclared>
  extends Readonly<ExecutorOptions<Schema<Takes, Undeclared>, Schema<Sends, Undeclared>, Schema<Undeclared>>> {
  readonly type: string;
  /** The sub-workflow that it runs. */
  readonly graph?: Graph;
  /** It talks to the offline rule-based model. */
  readonly offlineModel?: boolean;
}

const OPTIONS: KeysOf<ExecutorOptions<Schema, Schema, Schema>> = {
  id: true,
  description: true,
  input: true,
  sends: true,
  answer: true,
  run: true,
  onAnswer: true,
};

export function executor<
  Input extends Schema = Schema<Undeclared>,
  Sends extends Schema = Schema,
  Answer extends Schema = Schema<Undeclared>,
>(options: ExecutorOptions<Input, Sends, Answer>): Executor<InputOf<Input>, InputOf<Sends>> {
  const { type, ...given } = options as Partial<Executor>;
  checkOptions(`The executor "${given.id}"`, given, OPTIONS);
  return defineExecutor({ ...options, type: "FunctionExecutor" } as Executor);
}

export function defineExecutor(definition: Executor): Executor {
  const { id, run } = definition;
  if (typeof id !== "string" || !id.trim()) throw new TypeError("An executor needs an id that is not empty.");
  if (id.includes(PATH_SEPARATOR) || id.startsWith(INTERNAL_SOURCE)) {
    throw new TypeError(`The executor id "${id}" may not hold "${PATH_SEPARATOR}" or start with "${INTERNAL_SOURCE}".`);
  }
  if (typeof run !== "function") throw new TypeError(`The executor "${id}" needs a run function.`);
  for (const key of ["input", "sends", "answer"] as const) {
    if (definition[key] !== undefined && !definition[key]?.["~standard"]) {
      throw new TypeError(`The ${key} of the executor "${id}" is not a schema. Pass one such as z.string().`);
    }
  }
  return Object.freeze(definition);
}
