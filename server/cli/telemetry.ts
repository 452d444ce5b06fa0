import { flagOf } from "../protocol/flags.ts";
import type { Feed } from "../runs/feed.ts";
import { addressOf, type Destination, destinationsOf, type Env } from "../telemetry/destinations.ts";
import type { ServeOptions } from "./options.ts";
import type { Print } from "./terminal.ts";

interface Wiring {
  options: ServeOptions;
  env: Env;
  feed: Feed;
  print: Print;
  onClose(cleanup: () => unknown): void;
}

/** Wires telemetry out. Nothing of OTLP loads unless it is configured. */
export async function startTelemetry(wiring: Wiring) {
  const env = isExportedByHostApp(wiring) ? { ...wiring.env, OTEL_TRACES_EXPORTER: "none" } : wiring.env;
  const destinations = destinationsOf(env, wiring.options.exportTo);
  const forwardsContent = destinations.length > 0 && flagOf(wiring.env.ENABLE_SENSITIVE_DATA) === true;
  if (destinations.length > 0) await startForwarding(destinations, forwardsContent, wiring);
  return {
    capture: { forwardsContent, forwards: destinations.map(({ signal }) => signal) },
    bannerLines: (isTracing: boolean) => exportLines(destinations, forwardsContent, isTracing),
  };
}

/** An app's own provider reads the same variables and gets the spans of live entities, so they would arrive twice. */
function isExportedByHostApp({ options, env }: Wiring): boolean {
  const registered = (globalThis as Record<symbol, { trace?: unknown }>)[Symbol.for("opentelemetry.js.api.1")];
  return registered?.trace !== undefined && !options.entitiesDir && !options.exportTo?.length && !env.OTLP_ENDPOINT;
}

async function startForwarding(destinations: Destination[], withContent: boolean, wiring: Wiring) {
  const { env, feed, print, onClose } = wiring;
  const [{ Pipeline }, { Forwarder }] = await Promise.all([
    import("../telemetry/pipeline.ts"),
    import("../otlp/forwarder.ts"),
  ]);
  const pipeline = new Pipeline(destinations, env, {
    onChange: () => feed.announce("telemetry"),
    onTrouble: (text) => print("WARNING", text),
  });
  const forwarder = new Forwarder(pipeline, withContent);
  feed.on("recorded", (report) => forwarder.add(report));
  onClose(() => forwarder.close());
  await pipeline.ready();
  return pipeline;
}

/** A line for each backend, with the signals that go there. */
function exportLines(destinations: Destination[], withContent: boolean, isTracing: boolean): [string, string][] {
  const signalsByBackend = new Map<string, string[]>();
  for (const destination of destinations) {
    const { signal, protocol } = destination;
    const backend = `${addressOf(destination).replace(new RegExp(`/v1/${signal}$`), "")} (${protocol})`;
    signalsByBackend.set(backend, [...(signalsByBackend.get(backend) ?? []), signal]);
  }
  const terms = `${withContent ? "with" : "without"} content${isTracing ? "" : ", once tracing is on"}`;
  return [...signalsByBackend].map(([backend, signals]) => ["Export", `${signals.join(", ")} to ${backend}, ${terms}`]);
}
