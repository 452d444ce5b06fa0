import { isLoopback } from "../http/hosts.ts";
import type { HttpSettings, Services, TelemetryServices } from "../http/services.ts";
import type { Receiver } from "../otlp/receiver.ts";
import { flagOf } from "../protocol/flags.ts";
import type { TelemetryStatus } from "../protocol/telemetry.ts";
import type { Feed } from "../runs/feed.ts";
import { Inbox } from "../runs/inbox.ts";
import type { Store } from "../store/store.ts";
import { addressOf, type Destination, destinationsOf, type Env } from "../telemetry/destinations.ts";
import type { ServeOptions } from "./options.ts";
import type { Print } from "./terminal.ts";

interface Wiring {
  options: ServeOptions;
  env: Env;
  store: Store;
  feed: Feed;
  print: Print;
  onClose(cleanup: () => unknown): void;
}

const RETENTION_INTERVAL_MS = 2000;

/** Wires telemetry in and out. Nothing of OTLP loads, and no socket opens, until it is configured or used. */
export async function startTelemetry(wiring: Wiring) {
  const { options, env, store, feed, print, onClose } = wiring;
  if (options.otlpReceiver && options.mode === "user")
    throw new Error(
      "User mode shows no traces, so it receives none. Leave out --otlp-receiver, or use developer mode.",
    );
  const ownEnv = isExportedByHostApp(wiring) ? { ...env, OTEL_TRACES_EXPORTER: "none" } : env;
  const destinations = destinationsOf(ownEnv, options.exportTo);
  const capture = forwardedCapture(destinations, env);
  const { forwardsContent } = capture;
  const pipeline = destinations.length > 0 ? await startForwarding(destinations, forwardsContent, wiring) : undefined;

  const inbox = new Inbox(store, feed);
  store.retention.maxBytes = options.maxStoreBytes ?? store.retention.maxBytes;
  const makeRoom = () => inbox.makeRoom().catch((error) => print("DEBUG", `No room was made: ${error.message}`));
  const timer = setInterval(makeRoom, RETENTION_INTERVAL_MS).unref();
  onClose(() => clearInterval(timer));

  let receiver: Promise<Receiver> | undefined;
  let addresses: TelemetryStatus["receiver"];
  const services: TelemetryServices = {
    inbox,
    receiver() {
      receiver ??= import("../otlp/receiver.ts").then(({ Receiver }) => new Receiver((batch) => inbox.keep(batch)));
      return receiver;
    },
    status: () => ({
      exports: pipeline?.status ?? [],
      forwardsContent,
      receiver: addresses,
      store: store.retention.size,
    }),
  };
  return {
    ...services,
    capture,

    /** Once the main port is known. */
    async listen(settings: HttpSettings, mainUrl: string): Promise<void> {
      if (options.otlpReceiver) addresses = await openReceiver({ settings, telemetry: services }, wiring);
      refuseLoop(destinations, [mainUrl, ...Object.values(addresses ?? {})]);
    },

    bannerLines: (isTracing: boolean): [string, string][] => [
      ...exportLines(destinations, forwardsContent, isTracing),
      ...(addresses ? [["Receiver", `${addresses.grpc} (gRPC), ${addresses.http} (HTTP)`] as [string, string]] : []),
    ],
  };
}

async function openReceiver(services: Pick<Services, "settings" | "telemetry">, { options, onClose }: Wiring) {
  const { otlpGrpcPort = 4317, otlpHttpPort = 4318 } = options;
  const [{ listenForGrpc }, { listenForHttp }, receiver] = await Promise.all([
    import("../otlp/grpc.ts"),
    import("../http/receiver-app.ts"),
    services.telemetry.receiver(),
  ]);
  async function open(listening: Promise<{ port: number; close(): unknown }>, wanted: number, flag: string) {
    const { port, close } = await listening.catch(({ message }) => {
      const cause = /EADDRINUSE/.test(message) ? "is taken, perhaps by a collector" : `cannot be used (${message})`;
      throw new Error(`Port ${wanted} ${cause}. Free it, or choose another with ${flag}.`);
    });
    onClose(close);
    return `http://127.0.0.1:${port}`;
  }
  return {
    grpc: await open(listenForGrpc(receiver, otlpGrpcPort), otlpGrpcPort, "--otlp-grpc-port"),
    http: await open(listenForHttp(services, otlpHttpPort), otlpHttpPort, "--otlp-http-port"),
  };
}

/** Our own spans would come back as another app's, and replace the stored ones with filtered copies. */
function refuseLoop(destinations: Destination[], ownUrls: string[]): void {
  const isThisMachine = (name: string) =>
    isLoopback(name) || /^(0\.0\.0\.0|\[::\]|\[::ffff:7f.*|(.*\.)?localhost\.?)$/.test(name);
  const isOwn = ({ hostname, port }: URL) =>
    ownUrls
      .map((url) => new URL(url))
      .some((own) => own.port === port && (own.hostname === hostname || isThisMachine(hostname)));
  const loop = destinations.find(({ url }) => isOwn(url));
  if (!loop) return;
  throw new Error(
    `Telemetry would be forwarded to ${loop.url.origin}, which is this DevUI's own receiver. ` +
      "Unset OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_ENDPOINT, or give the receiver other ports.",
  );
}

/** An app's own provider reads the same variables and gets the spans of live entities, so they would arrive twice. */
function isExportedByHostApp({ options, env }: Wiring): boolean {
  const registered = (globalThis as Record<symbol, { trace?: unknown }>)[Symbol.for("opentelemetry.js.api.1")];
  return registered?.trace !== undefined && !options.entitiesDir && !options.exportTo?.length && !env.OTLP_ENDPOINT;
}

/** What workers must record for these destinations. */
export const forwardedCapture = (destinations: Destination[], env: Env) => ({
  forwardsContent: destinations.length > 0 && flagOf(env.ENABLE_SENSITIVE_DATA) === true,
  forwards: destinations.map(({ signal }) => signal),
});

export async function startForwarding(
  destinations: Destination[],
  withContent: boolean,
  { env, feed, print, onClose }: Omit<Wiring, "options" | "store">,
) {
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
