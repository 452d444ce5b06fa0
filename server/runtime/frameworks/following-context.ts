import { type Context, createContextKey, type Span } from "@opentelemetry/api";

/** The API's own key, which is a global symbol. */
const SPAN = createContextKey("OpenTelemetry Context Key SPAN");

/**
 * Instrumentation that listens to a framework never makes its spans active. In this context the active span is the one
 * that the framework says it is in, so the spans and logs of a user's tool go under the tool's.
 */
export function following(base: Context, currentSpan: () => Span | undefined): Context {
  // Once code sets a span of its own, that one holds.
  const derive = (key: symbol, changed: Context) => (key === SPAN ? changed : following(changed, currentSpan));
  return {
    getValue: (key) => (key === SPAN && currentSpan()) || base.getValue(key),
    setValue: (key, value) => derive(key, base.setValue(key, value)),
    deleteValue: (key) => derive(key, base.deleteValue(key)),
  };
}
