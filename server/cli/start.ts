import { realpathSync } from "node:fs";
import { type AddressInfo, isIPv6 } from "node:net";
import { join, resolve } from "node:path";
import { Catalog } from "../catalog/catalog.ts";
import { serverEnv } from "../catalog/env.ts";
import type { Processes } from "../catalog/processes.ts";
import { buildApp } from "../http/app.ts";
import { isLoopback } from "../http/hosts.ts";
import type { App } from "../http/services.ts";
import { flagOf } from "../protocol/flags.ts";
import { VERSION } from "../protocol/version.ts";
import { Debugger } from "../runs/debug/debugger.ts";
import { Feed } from "../runs/feed.ts";
import { announceOutsideWrites } from "../runs/outside-writes.ts";
import { Runs } from "../runs/runs.ts";
import { Store } from "../store/store.ts";
import { claimDataDir, databaseFile, tokensFor, wasShared } from "./data-dir.ts";
import { addLiveEntities, addProxy } from "./live-entities.ts";
import type { ServeOptions, Server } from "./options.ts";
import { startTelemetry } from "./telemetry.ts";
import { banner, narrate, printer } from "./terminal.ts";

type Cleanup = () => unknown;

/** Wires the server together. If a step fails, those before it are undone. */
export async function start(options: ServeOptions, processes?: Processes): Promise<Server> {
  const cleanups: Cleanup[] = [() => processes?.close()];
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= (async () => {
      for (const cleanup of cleanups.reverse()) await cleanup();
    })();
    return closing;
  };
  try {
    return { ...(await assemble(options, processes, (cleanup) => cleanups.push(cleanup))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(options: ServeOptions, processes: Processes | undefined, onClose: (cleanup: Cleanup) => void) {
  const { mode = "developer", host = "127.0.0.1", port = 8080, authEnabled = true, uiEnabled = true } = options;
  const { allowedHosts = [], corsOrigins = [], reload = true, inspectPort } = options;
  const directory = options.entitiesDir && realpathSync(options.entitiesDir);
  const env = serverEnv(directory);
  const print = printer(options.logLevel);

  const dataDir = resolve(options.dataDir ?? ".devui");
  let givenToken = options.authToken || env.DEVUI_AUTH_TOKEN;
  if (authEnabled && givenToken && mode === "developer" && wasShared(dataDir, givenToken)) {
    if (options.authToken) {
      throw new Error(
        "This token has served a demo in user mode, so visitors may have it. Give another --auth-token, or none.",
      );
    }
    print("WARNING", "DEVUI_AUTH_TOKEN has served a demo in user mode, so developer mode does not use it.");
    givenToken = undefined;
  }
  if (!isLoopback(host) && !(authEnabled && givenToken)) {
    throw new Error(
      `Other machines can reach ${host}, so it needs a token of your own. Give --auth-token or DEVUI_AUTH_TOKEN, without --no-auth.`,
    );
  }

  if (inspectPort && mode === "user") throw new Error("--inspect is for developers. Leave out --mode user.");

  onClose(claimDataDir(dataDir).release);
  const tokens = authEnabled ? tokensFor(dataDir, mode, givenToken) : [];
  const [token] = tokens;
  const store = new Store(databaseFile(dataDir));
  onClose(() => store.close());

  const sensitive = flagOf(env.ENABLE_SENSITIVE_DATA);
  const feed = new Feed();
  onClose(announceOutsideWrites(store, feed));
  const telemetry = await startTelemetry({ options, env, store, feed, print, onClose });
  const captureIf = (enabled?: boolean) =>
    enabled ? { showsContent: sensitive !== false, ...telemetry.capture } : undefined;
  const folder =
    directory && processes
      ? { directory, buildDir: join(realpathSync(dataDir), "build"), reload, processes, inspectPort }
      : undefined;
  const catalog = new Catalog(captureIf(options.tracingEnabled), folder);
  onClose(() => catalog.close());
  catalog.on("changed", () => feed.emit("changed", "entities"));
  const runs = new Runs(catalog, store, feed);
  narrate(print, catalog, feed, store);
  await addLiveEntities(catalog, options.entities ?? []);

  const hasProxy = mode === "developer" && addProxy(catalog, env);
  const settings = { mode, tokens, host, allowedHosts, corsOrigins, uiEnabled, hasProxy };
  const app = await buildApp({
    settings,
    catalog,
    runs,
    debug: new Debugger(catalog, runs, store, feed),
    store,
    feed,
    telemetry,
    setTracing: (enabled) => catalog.setCapture(captureIf(enabled)),
  });
  onClose(async () => {
    // Workers go first, so that open streams get their last event.
    await catalog.close();
    await new Promise(setImmediate);
    await app.close();
  });
  const url = await listen(app, host, port);
  await telemetry.listen(settings, url);

  const link = token ? `${url}/?token=${encodeURIComponent(token)}` : url;
  const count = catalog.list().entities.length;
  const tracing = catalog.isTracing
    ? `on, ${sensitive === false ? "without" : "with"} content`
    : "off (--tracing switches it on)";
  print(
    "INFO",
    banner([
      ["DevUI", `${VERSION}, ${mode} mode`],
      uiEnabled ? ["Open", link] : ["API", `${url}/v1${token ? ` (token: ${token})` : ""}`],
      ["Entities", directory ? `${count} in ${directory}` : String(count)],
      ["Data", dataDir],
      ["Tracing", tracing],
      ...telemetry.bannerLines(catalog.isTracing),
    ]),
  );
  if (options.autoOpen && uiEnabled) {
    import("open")
      .then(({ default: open }) => open(link))
      .catch(() => print("WARNING", "Could not open a browser. Use the link above."));
  }
  return { url, token };
}

async function listen(app: App, host: string, port: number): Promise<string> {
  await app.listen({ host, port }).catch((error) => {
    if (error.code === "EADDRINUSE")
      throw new Error(`Port ${port} is taken. Stop what is using it, or choose another with --port.`);
    throw new Error(`Cannot listen on ${host}:${port}: ${error.message}. Check --host and --port.`);
  });
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(app.server.address() as AddressInfo).port}`;
}
