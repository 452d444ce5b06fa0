import { Agent } from "../agent/agent.ts";
import { type Middleware, MiddlewareTermination } from "../agent/middleware.ts";
import { tool, toToolName } from "../agent/tool.ts";
import { hookedAgentExecutor } from "../workflow/agent-executor.ts";
import { WorkflowBuilder } from "../workflow/builder.ts";
import type { Executor } from "../workflow/executor.ts";
import { WorkflowBuildError } from "../workflow/graph.ts";
import { checkParticipants, connect, type Team, type TeamOptions, type Termination } from "./team.ts";

export interface HandoffOptions extends TeamOptions {
  participants: Agent[];
  start: Agent;
  /** To whom an agent may hand off, by its name. Default: to everyone else. */
  handoffs?: Record<string, Agent[]>;
  /** After a reply without a handoff: ask the user (default), end the run, or tell the agent to carry on. */
  afterReply?: "ask" | "end" | "continue";
  /** With `continue`, an agent's turns in a row before the user is asked. Default 50. */
  maxAutonomousTurns?: number;
  until?: Termination;
}

const CARRY_ON = "The user has not replied. Carry on with the task, or hand it off.";
const ONE_CALL_AT_A_TIME = {
  openai: { parallelToolCalls: false },
  azure: { parallelToolCalls: false },
  anthropic: { disableParallelToolUse: true },
};

const toolNameOf = ({ name }: Agent): string => toToolName(`handoff_to_${name}`);

/** One agent speaks at a time, and passes the conversation to another by calling a tool. */
export function handoff(options: HandoffOptions): Team {
  const { participants, start, handoffs = {}, afterReply = "ask", maxAutonomousTurns = 50, until, ...rest } = options;
  checkParticipants("handoff", participants);
  if (!start) throw new WorkflowBuildError("STRUCTURE", "handoff() needs a start: the agent that speaks first.");
  const named = [
    start.name,
    ...Object.keys(handoffs),
    ...Object.values(handoffs).flatMap((to) => to.map(({ name }) => name)),
  ];
  const stranger = named.find((id) => !participants.some(({ name }) => name === id));
  if (stranger) throw new WorkflowBuildError("STRUCTURE", `handoff() names "${stranger}", who is not a participant.`);
  const targetsOf = (agent: Agent) => handoffs[agent.name] ?? participants.filter((other) => other !== agent);

  const seatOf = (agent: Agent): Executor =>
    hookedAgentExecutor(
      withHandoffTools(agent, targetsOf(agent)),
      { id: agent.stepId },
      {
        beforeTurn: async (conversation) => !(await until?.(conversation)),
        async onReply(response, ctx, turn) {
          const { conversation } = response;
          if (response.messages.length > 0) ctx.output(response, { streamed: true });
          // After an approval the call is from an earlier turn, so its result is what counts.
          const results = turn.messages.at(-1)?.parts.filter((part) => part.type === "tool_result") ?? [];
          const [target] = results.flatMap(({ name, isError }) =>
            targetsOf(agent).filter((to) => !isError && toolNameOf(to) === name),
          );
          const turns = ctx.ownState.get("autonomousTurns", 0) + 1;
          ctx.ownState.delete("autonomousTurns");
          if (target) {
            ctx.emit("handoff_sent", { source: agent.name, target: target.name });
            ctx.send({ conversation }, { to: target });
          } else if (afterReply !== "end" && !(await until?.(conversation))) {
            if (afterReply === "continue" && turns < maxAutonomousTurns) {
              ctx.ownState.set("autonomousTurns", turns);
              return CARRY_ON;
            }
            ctx.request(`Reply to ${agent.name}`);
          }
          return undefined;
        },
      },
    );

  const seats = new Map(participants.map((agent) => [agent.name, seatOf(agent)]));
  const seated = ({ name }: Agent) => seats.get(name) as Executor;
  const builder = new WorkflowBuilder({ ...rest, start: seated(start) });
  for (const agent of participants) connect(builder, seated(agent), targetsOf(agent).map(seated));
  const unreachable = participants.find(
    (agent) => agent !== start && !participants.some((from) => targetsOf(from).includes(agent)),
  );
  if (unreachable) throw new WorkflowBuildError("GRAPH_CONNECTIVITY", `Nobody may hand off to "${unreachable.name}".`);
  return builder.build();
}

function withHandoffTools({ options, id, name }: Agent, targets: Agent[]): Agent {
  const tools = targets.map((target) =>
    tool({
      name: toolNameOf(target),
      description: `Hand the conversation to ${target.name}. ${target.options.description ?? ""}`.trim(),
      execute: () => `Handed off to ${target.name}.`,
    }),
  );
  const endsTurn: Middleware = {
    name: "handoff",
    async tool(invocation, next) {
      await next();
      if (tools.some((own) => own.name === invocation.tool.name)) throw new MiddlewareTermination();
    },
  };
  const given = options.settings?.providerOptions;
  const serial = Object.entries(ONE_CALL_AT_A_TIME).map(([key, value]) => [key, { ...value, ...given?.[key] }]);
  return new Agent({
    ...options,
    id,
    name,
    tools: [...(options.tools ?? []), ...tools],
    middleware: [endsTurn, ...(options.middleware ?? [])],
    settings:
      targets.length > 0
        ? { ...options.settings, providerOptions: { ...given, ...Object.fromEntries(serial) } }
        : options.settings,
  });
}
