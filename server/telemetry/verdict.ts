// What a failed export means, by the OTLP specification, and how to put it to the user.
import type { Destination } from "./destinations.ts";
import type { Delivery } from "./exporters.ts";

export type Verdict = "retry" | "too large" | "unsupported" | "refused";

const GRPC_RETRYABLE = [1, 4, 10, 11, 14, 15];
const GRPC_RESOURCE_EXHAUSTED = 8;
const NO_SUCH_SERVICE = [12, 404, 405, 501];
const NOT_AUTHORISED = [7, 16, 401, 403];

export function verdictOn({ error, isRetryable }: Delivery, { signal, protocol }: Destination): Verdict {
  const code = Number(error?.code);
  if (isRetryable || /^E(CONN|AI_AGAIN|TIMEDOUT)/.test(String(error?.code))) return "retry";
  if (protocol === "grpc" && (GRPC_RETRYABLE.includes(code) || hasRetryInfo(error))) return "retry";
  if (code === 413 || code === GRPC_RESOURCE_EXHAUSTED) return "too large";
  return signal !== "traces" && NO_SUCH_SERVICE.includes(code) ? "unsupported" : "refused";
}

function hasRetryInfo(error: unknown): boolean {
  const { metadata } = error as { metadata?: { get(key: string): Buffer[] } };
  return metadata?.get("grpc-status-details-bin")[0]?.includes("google.rpc.RetryInfo") === true;
}

export function explainFailure({ error }: Delivery, { protocol, url }: Destination): string {
  const { code, message = "", data = "" } = error ?? {};
  const isHttpStatus = typeof code === "number" && code >= 100;
  const body = data.replace(/[\p{Cc}\s]+/gu, " ").trim();
  const cause = isHttpStatus ? `HTTP ${code} ${message}${body && `: ${body}`}` : message || String(code);
  const said = `${cause.slice(0, 300).replace(/[.\s]+$/, "")}.`;
  const signs = `${code} ${message}`;

  if (/ECONNREFUSED/.test(signs)) return `Nothing is listening at ${url.host}. Start the backend, or fix the address.`;
  if (/retryable status/.test(signs)) return "The backend is overloaded or unavailable.";
  if (NOT_AUTHORISED.includes(Number(code))) return `${said} Check the key in OTEL_EXPORTER_OTLP_HEADERS.`;
  if (/wrong.version.number/i.test(signs)) return `${url.host} does not speak TLS. Use http:// in its address.`;
  if (protocol === "grpc" && /protocol error|RST_STREAM|connection dropped|session closed/i.test(signs))
    return `${said} If ${url.host} is an HTTP port, set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.`;
  if (protocol.startsWith("http/") && /HPE_|ECONNRESET|EPIPE|^415 /.test(signs))
    return `${said} If ${url.host} is a gRPC port, set OTEL_EXPORTER_OTLP_PROTOCOL=grpc.`;
  return said;
}
