import { statSync } from "node:fs";
import { z } from "zod";
import { readText } from "../../catalog/read-text.ts";
import { Refusal } from "../../protocol/failure.ts";
import { toMs } from "../../trace/span.ts";
import { exceptionOf, parseStack, type SourceExcerpt } from "../../trace/stack.ts";
import type { App, Services } from "../services.ts";
import { found, SpanParams } from "./traces.ts";

const CONTEXT_LINES = 2;
const MAX_LINE_LENGTH = 400;
const MAX_FILE_BYTES = 8 * 1024 * 1024;
/** An error's message is part of its stack, and may hold any text. So a frame counts only if it is in code. */
const CODE_FILE = /\.[cm]?[jt]sx?$/i;

const Place = z.object({ file: z.string(), line: z.coerce.number().int() });

/** The lines around a stack frame. It reads only a place that is in the stored stack of one of our own runs. */
export function sourceRoutes(app: App, { store }: Services): void {
  const schema = { params: SpanParams, querystring: Place };
  app.get("/api/traces/:traceId/spans/:spanId/source", { schema }, ({ params, query }): SourceExcerpt => {
    const { file, line } = query;
    const { span } = found(store.traces.detail(params.traceId, params.spanId), `span ${params.spanId}`);
    const isInStack = parseStack(exceptionOf(span).stack ?? "").some(({ frames }) =>
      frames.some(({ location }) => location?.file === file && location.line === line),
    );
    if (!isInStack || !CODE_FILE.test(file) || !store.traces.owner(params.traceId)?.runId) {
      throw new Refusal(403, "not_in_stack", "Source is shown only for the stack frames of this server's own runs.");
    }

    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Refusal(404, "not_found", "The file has been moved or deleted since this run.");
    if (stats.size > MAX_FILE_BYTES)
      throw new Refusal(413, "too_large", "The file is too large. Open it in an editor.");
    const firstLine = Math.max(1, line - CONTEXT_LINES);
    const lines = readText(file)
      .split(/\r\n?|\n/, line + CONTEXT_LINES)
      .slice(firstLine - 1)
      .map((text) => text.trimEnd())
      .map((text) => (text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text));
    return { firstLine, lines, hasChanged: stats.mtimeMs > toMs(span.startNs) };
  });
}
