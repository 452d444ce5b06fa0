import { readFileSync } from "node:fs";
import type { Signal } from "../protocol/telemetry.ts";
import { REPO } from "./devui.ts";

export const capturePath = (name: string): string => `${REPO}server/testing/captures/${name}`;
export const capture = (name: string): Buffer<ArrayBuffer> => readFileSync(capturePath(name));

export const RECEIVER_ARGS = ["--otlp-grpc-port", "0", "--otlp-http-port", "0"];

export const hexId = (number: number, digits = 16): string => number.toString(16).padStart(digits, "0");

/** An OTLP/JSON span of trace number `trace`, with text attributes. */
export const jsonSpan = (trace: number, id: number, attributes: Record<string, string> = {}, fields: object = {}) => ({
  traceId: hexId(trace, 32),
  spanId: hexId(id),
  name: `span ${id}`,
  startTimeUnixNano: "1700000000000000001",
  endTimeUnixNano: "1700000000005000001",
  attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  ...fields,
});

export const traceRequest = (spans: unknown[], service = "shop") => ({
  resourceSpans: [
    { resource: { attributes: [{ key: "service.name", value: { stringValue: service } }] }, scopeSpans: [{ spans }] },
  ],
});

/** Sends bytes as protobuf, and text or an object as JSON. */
export function postOtlp(base: string, signal: Signal, body: unknown, headers: Record<string, string> = {}) {
  const isBytes = Buffer.isBuffer(body);
  return fetch(`${base}/v1/${signal}`, {
    method: "POST",
    headers: { "content-type": isBytes ? "application/x-protobuf" : "application/json", ...headers },
    body: isBytes || typeof body === "string" ? (body as BodyInit) : JSON.stringify(body),
  });
}
