// Where telemetry goes, read from the environment. This loads no SDK, so asking is free.
import { flagOf } from "../protocol/flags.ts";
import { type ExportProtocol, OTLP_PROTOCOLS, SIGNALS, type Signal, type Vendor } from "../protocol/telemetry.ts";

export type Env = Record<string, string | undefined>;

export interface Destination {
  signal: Signal;
  protocol: ExportProtocol;
  url: URL;
}

const GRPC_PORT = "4317";

/** A blank variable is unset. */
export const textOf = (env: Env, name: string): string | undefined => env[name]?.trim() || undefined;

export function positiveOf(env: Env, name: string): number | undefined {
  const number = Number(env[name]);
  return number > 0 ? number : undefined;
}

/** An address as it may be shown: a user name, a password or a query may be a secret. */
export const addressOf = ({ url, protocol }: Destination): string =>
  url.origin + (protocol === "grpc" ? "" : url.pathname.replace(/\/$/, ""));

export function destinationsOf(env: Env, vendors: readonly Vendor[] = []): Destination[] {
  if (flagOf(env.OTEL_SDK_DISABLED)) return [];
  return [
    ...SIGNALS.flatMap((signal) => otlpDestination(env, signal) ?? []),
    ...[...new Set(vendors)].flatMap((vendor) => vendorDestinations(env, vendor)),
  ].filter(({ signal }) => textOf(env, `OTEL_${signal.toUpperCase()}_EXPORTER`)?.toLowerCase() !== "none");
}

function otlpDestination(env: Env, signal: Signal): Destination | undefined {
  const namesOf = (setting: string) =>
    [`${signal.toUpperCase()}_`, ""].map((own) => `OTEL_EXPORTER_OTLP_${own}${setting}`);
  const firstSet = (names: string[]) => names.find((name) => textOf(env, name)) ?? "";
  const variable = firstSet(["OTLP_ENDPOINT", ...namesOf("ENDPOINT")]);
  if (!variable) return undefined;

  const url = urlOf(variable, textOf(env, variable), flagOf(env[firstSet(namesOf("INSECURE"))]));
  const protocol =
    protocolOf(env, firstSet(namesOf("PROTOCOL"))) ?? (url.port === GRPC_PORT ? "grpc" : "http/protobuf");
  const isBase = variable !== namesOf("ENDPOINT")[0];
  // Backends often document the address for traces alone.
  if (isBase && protocol !== "grpc") url.pathname = `${url.pathname.replace(/(\/v1\/traces)?\/*$/, "")}/v1/${signal}`;
  return { signal, protocol, url };
}

function protocolOf(env: Env, variable: string): ExportProtocol | undefined {
  const given = textOf(env, variable)?.toLowerCase();
  const protocol = OTLP_PROTOCOLS.find((known) => known === (given === "http" ? "http/protobuf" : given));
  if (protocol || !given) return protocol;
  throw new Error(`${variable} is "${given}". Use one of: ${OTLP_PROTOCOLS.join(", ")}.`);
}

function vendorDestinations(env: Env, vendor: Vendor): Destination[] {
  if (vendor === "zipkin") {
    const variable = "OTEL_EXPORTER_ZIPKIN_ENDPOINT";
    const url = urlOf(variable, textOf(env, variable) ?? "http://localhost:9411");
    if (url.pathname === "/") url.pathname = "/api/v2/spans";
    return [{ signal: "traces", protocol: vendor, url }];
  }
  const variable = "APPLICATIONINSIGHTS_CONNECTION_STRING";
  const field = (name: string) => new RegExp(`(?:^|;)\\s*${name}=([^;]+)`, "i").exec(env[variable] ?? "")?.[1].trim();
  if (!field("InstrumentationKey")) {
    throw new Error(
      `Azure Monitor needs ${variable}. Copy it from the overview of your Application Insights resource.`,
    );
  }
  const host = [field("Location"), "dc", field("EndpointSuffix") ?? "services.visualstudio.com"].filter(Boolean);
  const url = urlOf(variable, field("IngestionEndpoint") ?? host.join("."));
  return SIGNALS.map((signal) => ({ signal, protocol: vendor, url }));
}

/** Without a scheme, only this machine is spoken to in the clear. */
function urlOf(variable: string, text = "", isInsecure = /^(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/i.test(text)): URL {
  const full = text.includes("://") ? text : `${isInsecure ? "http" : "https"}://${text}`;
  if (/^https?:/i.test(full) && URL.canParse(full)) return new URL(full);
  throw new Error(`${variable} does not hold an http or https address. Write it like http://localhost:4317.`);
}
