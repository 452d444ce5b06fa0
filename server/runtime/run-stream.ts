import { EventEmitter, on } from "node:events";

export interface RunOptions<Event> {
  signal?: AbortSignal;
  /** Called as each event happens. */
  onEvent?: (event: Event) => void;
  /** Recorded as `gen_ai.conversation.id`. */
  conversationId?: string;
}

/** A run that has started. Leaving the loop early cancels it; a failed run throws from the loop and from `result`. */
export interface RunStream<Event, Result> extends AsyncIterable<Event> {
  result: Promise<Result>;
}

/** Streams a run's events. The run is pushed, never pulled, so its spans do not depend on who is reading. */
export function streamRun<Event, Result, Options extends RunOptions<Event>>(
  options: Options,
  run: (options: Options) => Promise<Result>,
): RunStream<Event, Result> {
  const abandoned = new AbortController();
  const emitter = new EventEmitter();
  const events = on(emitter, "event", { close: ["end"] });
  const result = run({
    ...options,
    signal: options.signal ? AbortSignal.any([options.signal, abandoned.signal]) : abandoned.signal,
    onEvent(event: Event) {
      options.onEvent?.(event);
      emitter.emit("event", event);
    },
  });
  let hasEnded = false;
  const end = () => {
    hasEnded = true;
    emitter.emit("end");
  };
  result.then(end, end);

  return {
    result,
    async *[Symbol.asyncIterator]() {
      try {
        for await (const [event] of events) yield event as Event;
        await result;
      } finally {
        if (!hasEnded) abandoned.abort();
      }
    },
  };
}
