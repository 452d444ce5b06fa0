// What a builder takes as a step, and the types that decide whether two steps can be joined.
import type { Agent } from "../agent/agent.ts";
import { kindOf } from "../entity.ts";
import { type AdoptedAgent, adopt } from "../frameworks/adopt.ts";
import { FOREIGN_KINDS, type Foreign, type ForeignGraph, recognise } from "../frameworks/recognise.ts";
import { valueStep } from "../frameworks/value-step.ts";
import type { OutputOf } from "../schema.ts";
import { type AgentExecutorOptions, type AgentLike, agentExecutor } from "./agent-executor.ts";
import type { AgentResponse, ChatInput } from "./conversation.ts";
import type { Executor, Undeclared } from "./executor.ts";
import { WorkflowBuildError } from "./graph.ts";
import { workflowExecutor } from "./sub-workflow.ts";
import type { Workflow } from "./workflow.ts";

export type Step = Executor | AgentLike | Workflow | Foreign;

export function toExecutor(step: Step, asAgent?: AgentExecutorOptions): Executor {
  if (!kindOf(step) && recognise(step)) return toExecutor(adopt(step as Foreign), asAgent);
  if ((step as Partial<AdoptedAgent> | undefined)?.foreign?.takesValue) return valueStep(step as AdoptedAgent);
  if (kindOf(step) === "agent") return agentExecutor(step as AgentLike, asAgent);
  if (kindOf(step) === "workflow") return workflowExecutor(step as Workflow);
  if (typeof (step as Executor | undefined)?.type === "string") return step as Executor;
  const found = typeof step === "string" ? `the text "${step}"` : step ? `a plain ${typeof step}` : String(step);
  throw new WorkflowBuildError(
    "STRUCTURE",
    `A step must be an executor(), an Agent, a built workflow, ${FOREIGN_KINDS}, not ${found}.`,
  );
}

export type TakenBy<S> =
  S extends Workflow<infer Input>
    ? Input
    : S extends Executor<infer Takes>
      ? Takes
      : S extends ForeignGraph
        ? Undeclared
        : ChatInput;

export type SentBy<S> = S extends Workflow | ForeignGraph
  ? unknown
  : S extends Executor<Undeclared, infer Sends>
    ? Sends
    : AgentResponse<
        S extends Agent<infer Output> ? OutputOf<Output> : S extends Foreign | AdoptedAgent ? Undeclared : undefined
      >;

/** The members of either type that fit the other. */
type Overlap<A, B> = unknown extends A ? B : unknown extends B ? A : Extract<A, B> | Extract<B, A>;

/** Nothing when the types can meet. Otherwise a field that no step has, whose name is the error message. */
export type Takes<Target, Sent> = [Overlap<Sent, TakenBy<Target>>] extends [never]
  ? { "this step cannot take what the one before it sends": Sent }
  : unknown;

export type Follows<Target, Source> = Takes<Target, SentBy<Source>>;

/** What a condition on an edge sees. The target's schema has passed it. */
export type MessageOn<Source, Target> =
  unknown extends SentBy<Source>
    ? TakenBy<Target>
    : [Extract<SentBy<Source>, TakenBy<Target>>] extends [never]
      ? SentBy<Source>
      : Extract<SentBy<Source>, TakenBy<Target>>;

export type MessageFrom<Source> = unknown extends SentBy<Source> ? Undeclared : SentBy<Source>;

/** Each step of a tuple must follow the one before it. */
export type Chain<Steps extends readonly Step[]> = {
  [Index in keyof Steps]: Index extends keyof [never, ...Steps] & `${number}`
    ? Index extends "0"
      ? unknown
      : Follows<Steps[Index], [never, ...Steps][Index]>
    : unknown;
};

export type AllFollow<Targets extends readonly Step[], Source> = {
  [Index in keyof Targets]: Follows<Targets[Index], Source>;
};
