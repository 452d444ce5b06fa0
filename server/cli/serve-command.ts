import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import { OPTIMISER_FLAGS } from "../catalog/optimiser.ts";
import { VENDORS, type Vendor } from "../protocol/telemetry.ts";
import { LOG_LEVELS } from "./options.ts";
import { serve } from "./serve.ts";

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a number from 1 to 65535, or 0 for any free port.");
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const receiverPort = (flags: string, text: string) =>
  new Option(flags, text).argParser(parsePort).implies({ otlpReceiver: true });

function parseSize(text: string): number {
  const [, number, unit] = /^(\d+(?:\.\d+)?) ?([MG])i?B?$/i.exec(text) ?? [];
  const bytes = Number(number) * 2 ** (unit?.toUpperCase() === "G" ? 30 : 20);
  if (bytes >= 2 ** 20) return Math.round(bytes);
  throw new InvalidArgumentError("Give a size of at least 1MB, such as 500MB or 2GB.");
}

function collectVendors(text: string, earlier: string[] = []): string[] {
  const names = text.split(",");
  if (names.every((name) => VENDORS.includes(name as Vendor))) return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose ${VENDORS.join(" or ")}. For an OTLP backend, set OTLP_ENDPOINT.`);
}

export function addServeCommand(program: Command): void {
  program
    .argument("[dir]", "folder of agents and workflows", ".")
    .option("--tracing", "capture spans and show them in the debug panel")
    .option("--instrumentation", "the same as --tracing")
    .addOption(
      new Option("--mode <mode>", "user hides every debug surface").choices(["developer", "user"]).default("developer"),
    )
    .option("--dev", "the same as --mode developer")
    .option("--no-dev", "the same as --mode user")
    .option("-p, --port <port>", "port to listen on", parsePort, 8080)
    .option("--host <host>", "address to listen on", "127.0.0.1")
    .option("--no-open", "do not open a browser")
    .option("--headless", "serve the API without the web app")
    .option("--no-auth", "need no token (loopback only)")
    .option("--auth-token <token>", "use this token, not a generated one")
    .option("--allowed-host <host>", "also answer under this host name (repeatable)", collect)
    .option("--cors-origin <origin>", "let pages of this origin call the API (repeatable)", collect)
    .option("--data-dir <dir>", "where conversations and traces are kept", ".devui")
    .option("--reload", "reload an entity when its files change (the default)")
    .option("--no-reload", "keep the code that was first loaded")
    .option("--max-store-size <size>", "past this, the oldest traces are removed (default: 1GB)", parseSize)
    .option("--otlp-receiver", "receive traces, metrics and logs from other apps")
    .addOption(receiverPort("--otlp-grpc-port <port>", "the receiver's gRPC port (default: 4317)"))
    .addOption(receiverPort("--otlp-http-port <port>", "the receiver's HTTP port (default: 4318)"))
    .option("--export <backend>", `also send telemetry to ${VENDORS.join(" or ")} (repeatable)`, collectVendors)
    .option("--inspect", "let a Node debugger attach to each entity's worker, on loopback")
    .option("--inspect-port <port>", "the first port for --inspect (default: 9229)", parsePort)
    .addOption(new Option("--log-level <level>", "how much to print").choices(LOG_LEVELS).default("INFO"))
    .action(async (entitiesDir: string, flags) => {
      const server = await serve({
        ...flags,
        entitiesDir,
        tracingEnabled: flags.tracing || flags.instrumentation,
        mode: flags.dev === undefined ? flags.mode : flags.dev ? "developer" : "user",
        inspectPort: flags.inspectPort || (flags.inspect ? 9229 : undefined),
        autoOpen: flags.open,
        uiEnabled: !flags.headless,
        authEnabled: flags.auth,
        allowedHosts: flags.allowedHost,
        corsOrigins: flags.corsOrigin,
        maxStoreBytes: flags.maxStoreSize,
        exportTo: flags.export,
      });
      for (const flag of OPTIMISER_FLAGS) setFlagsFromString(flag);
      // A second signal finds no listener, and ends the process at once.
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close().then(() => process.exit()));
    });
}
