import { WorkflowBuilder } from "../workflow/builder.ts";
import type { Step } from "../workflow/step.ts";
import { checkParticipants, entrance, type Review, seat, type Team, type TeamOptions } from "./team.ts";

export interface SequentialOptions extends TeamOptions {
  participants: Step[];
  /** Each agent hears the whole conversation (default), or only the reply before it. */
  context?: "full" | "last_agent";
  review?: Review;
}

/** The participants speak once each, in order. The last one's response is the output. */
export function sequential({ participants, context, review, ...options }: SequentialOptions): Team {
  checkParticipants("sequential", participants);
  const start = entrance("input-conversation");
  const seats = seat(participants, review, { context });
  return new WorkflowBuilder({ outputFrom: seats.slice(-1), ...options, start }).addChain([start, ...seats]).build();
}
