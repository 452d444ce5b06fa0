import { WorkflowBuilder } from "../workflow/builder.ts";
import { type AgentResponse, isAgentResponse } from "../workflow/conversation.ts";
import { type ExecutorContext, executor } from "../workflow/executor.ts";
import type { Step } from "../workflow/step.ts";
import { checkParticipants, entrance, type Review, seat, type Team, type TeamOptions } from "./team.ts";

export interface ConcurrentOptions extends TeamOptions {
  participants: Step[];
  /** Makes the output of the responses, which are in the participants' order. Default: the last message of each. */
  aggregate?(responses: AgentResponse[], ctx: ExecutorContext): unknown;
  review?: Review;
}

/** Every participant answers the same input at once. */
export function concurrent({ participants, aggregate, review, ...options }: ConcurrentOptions): Team {
  checkParticipants("concurrent", participants, 2);
  const start = entrance("dispatcher");
  const seats = seat(participants, review);
  const aggregator = executor({
    id: "aggregator",
    async run(responses: AgentResponse[], ctx) {
      if (aggregate) {
        const result = await aggregate(responses, ctx);
        return result === undefined ? undefined : ctx.output(result);
      }
      const last = responses.flatMap((response) =>
        isAgentResponse(response) ? response.messages.slice(-1) : [response],
      );
      ctx.output(last, { streamed: responses.every(isAgentResponse) });
    },
  });
  return new WorkflowBuilder({ outputFrom: [aggregator], ...options, start })
    .addFanOut(start, seats)
    .addFanIn(seats, aggregator)
    .build();
}
