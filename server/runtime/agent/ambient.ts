import { type Context, createContextKey } from "@opentelemetry/api";
import type { Middleware } from "./middleware.ts";

// The key is a global symbol, so a project's own copy of this library finds it too.
const AMBIENT = createContextKey("agent-devui.middleware");

/** Puts middleware inside that of every agent and workflow that runs in this context, however deeply nested. */
export const withAmbient = (context: Context, middleware: Middleware[]): Context =>
  context.setValue(AMBIENT, middleware);

export function addAmbient(own: Middleware[], context: Context): Middleware[] {
  const ambient = context.getValue(AMBIENT) as Middleware[] | undefined;
  // A workflow passes its middleware on to the agents inside it.
  return ambient ? [...own.filter((entry) => !ambient.includes(entry)), ...ambient] : own;
}

/** The name of the middleware that answers calls from a recording. */
export const REPLAY = "agent-devui.replay";

export interface Replay extends Middleware {
  /** The user has not chosen to go on live. */
  readonly isOffline: boolean;
  /** Ends the run at a request to a model that no middleware sees. */
  stopAt(url: string): never;
}

export const replayIn = (context: Context) =>
  (context.getValue(AMBIENT) as Middleware[] | undefined)?.find(({ name }) => name === REPLAY) as Replay | undefined;
