// Telemetry as files: what is exported, and what can be imported.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "../protocol/failure.ts";
import { isObject } from "../protocol/json.ts";
import { SIGNALS } from "../protocol/telemetry.ts";
import { spanWithoutContent } from "../trace/content-filter.ts";
import type { Signals } from "../trace/report.ts";
import type { Origin } from "../trace/span.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { inflate, parseJson, parseProtobuf } from "./wire/encodings.ts";
import { type Batch, emptyBatch, readRequest } from "./wire/read.ts";
import { writeLogs, writeSpans } from "./wire/write.ts";

const EXPECTED = "Import takes OTLP/JSON, the collector's JSON Lines or OTLP protobuf, gzipped or not.";

/**
 * Requests follow one another on lines of their own, or indented. Within one, a line break never joins `}` to `{`.
 * A line that a crash cut short ends in anything, so the next is known by its start.
 */
const BETWEEN_REQUESTS = /(?<=\})[ \t]*[\r\n]\s*(?=\{)|[\r\n](?=\{\s?"resource(?:Spans|Metrics|Logs)")/;

/** One OTLP/JSON request. With log records it is two, as JSON Lines. */
export function exportTrace({ spans, logs }: Signals, { withContent }: { withContent: boolean }): string {
  if (!withContent) {
    const safe = spans.map((span) => ({ ...spanWithoutContent(span), origin: safeOrigin(span.origin) }));
    return `${JSON.stringify(writeSpans(safe))}\n`;
  }
  // Each prompt is written out in full, so a long run is far larger here than in the store.
  const texts = spans.flatMap((span) => Object.values(span.attributes)).filter((value) => typeof value === "string");
  if (texts.reduce((chars, text) => chars + text.length, 0) > MAX_FILE_BYTES) {
    const message = `With its content this trace is over ${MAX_FILE_BYTES / 2 ** 20} MiB. Export it without content.`;
    throw new Refusal(413, "too_large", message);
  }
  const requests = logs.length > 0 ? [writeSpans(spans), writeLogs(logs)] : [writeSpans(spans)];
  return requests.map((request) => `${JSON.stringify(request)}\n`).join("");
}

/** Other apps put anything into their resource, such as their command line. */
function safeOrigin({ resource, scope: { name, version } }: Origin): Origin {
  const kept = Object.entries(resource).filter(([key]) => /^(service|telemetry|deployment)\./.test(key));
  return { resource: Object.fromEntries(kept), scope: { name, version } };
}

export async function readTelemetryFile(given: Buffer): Promise<Batch> {
  const bytes = given[0] === 0x1f && given[1] === 0x8b ? await inflate(given, MAX_FILE_BYTES) : given;
  const start = legacyHookDecode(bytes.subarray(0, 4096));
  // Protobuf starts with a byte that reads as a line break, and may go on with one that reads as a bracket.
  const isText = /^\s*[{[]/.test(start) && !/[^\P{Cc}\s]/u.test(start);
  const batch = isText ? readJsonFile(legacyHookDecode(bytes)) : readProtobufFile(bytes);
  if (batch && sizeOf(batch) > 0) return batch;
  const reason =
    bytes.length === 0
      ? "it is empty"
      : batch
        ? (batch.problem ?? "its JSON has no resourceSpans, resourceMetrics or resourceLogs")
        : "it starts neither as JSON nor as OTLP protobuf";
  throw new Refusal(400, "no_telemetry", `The file holds no telemetry: ${reason}. ${EXPECTED}`);
}

const sizeOf = ({ spans, logs, metrics }: Batch): number => spans.length + logs.length + metrics.length;

function readJsonFile(text: string): Batch {
  const batch = emptyBatch();
  const documents = /^\s*\[/.test(text) ? [text] : text.trim().split(BETWEEN_REQUESTS);
  documents.forEach((document, index) => {
    try {
      const requests = [parseJson(document)].flat().filter(isObject);
      for (const request of requests) for (const signal of SIGNALS) readRequest(signal, request, batch);
    } catch (error) {
      if (documents.length === 1 || !(error instanceof Refusal)) throw error;
      // The last line of a file that is still being written is often cut short.
      batch.rejected++;
      batch.problem ??= `entry ${index + 1} of ${documents.length} could not be read. ${error.message.slice(0, -1)}`;
    }
  });
  return batch;
}

/** The bytes do not say which signal they are, but only the right one reads as valid items. Logs need the least. */
function readProtobufFile(bytes: Buffer): Batch | undefined {
  for (const signal of SIGNALS) {
    try {
      const batch = readRequest(signal, parseProtobuf(signal, bytes));
      if (sizeOf(batch) > 0 && (signal !== "logs" || batch.logs.some(({ body, eventName }) => body ?? eventName)))
        return batch;
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 413) throw error;
    }
  }
  return undefined;
}
