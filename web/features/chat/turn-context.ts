import { createContext } from "react";
import type { Stop } from "../../../server/protocol/debug.ts";
import type { RunStatus } from "../../../server/protocol/events.ts";
import type { Target } from "../../state/selection.ts";

interface TurnState {
  runId: string;
  status: RunStatus;
  /** The calls that wait at a breakpoint. */
  stops?: Stop[];
  isDeveloper: boolean;
  /** The open request that the composer answers. */
  composerRequestId?: string;
  /** What is selected in this turn. */
  target?: Target;
  select(target: Target): void;
}

/** What every item of a turn needs to know about it. */
export const TurnContext = createContext(undefined as unknown as TurnState);
