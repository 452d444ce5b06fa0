import type { Readable } from "node:stream";
import type { FastifyError, FastifyRequest } from "fastify";
import { MAX_REQUEST_BYTES, tooManyBytes } from "../../otlp/limits.ts";
import { Refusal } from "../../protocol/failure.ts";
import { SIGNALS } from "../../protocol/telemetry.ts";
import type { App, Services } from "../services.ts";

const CONTENT_TYPES = { json: "application/json", protobuf: "application/x-protobuf" } as const;

function encodingOf({ headers }: FastifyRequest): keyof typeof CONTENT_TYPES | undefined {
  const type = headers["content-type"]?.split(";")[0].trim().toLowerCase();
  return type === CONTENT_TYPES.json ? "json" : type === CONTENT_TYPES.protobuf ? "protobuf" : undefined;
}

/** OTLP over HTTP, for the main port and for the receiver's own. Errors are in OTLP's shape, not OpenAI's. */
export function otlpRoutes(app: App, { telemetry }: Pick<Services, "telemetry">): void {
  app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", async ({ headers }: FastifyRequest, body: Readable) => {
      if (Number(headers["content-length"]) > MAX_REQUEST_BYTES) throw tooManyBytes(MAX_REQUEST_BYTES);
      return (await telemetry.receiver()).read(body);
    });
    scope.setErrorHandler(async (error: FastifyError, request, reply) => {
      const { encodeRefusal } = await import("../../otlp/receiver.ts");
      const refusal = toRefusal(error);
      const encoding = encodingOf(request) ?? "json";
      if (refusal.status === 429 || refusal.status === 503) reply.header("retry-after", "1");
      if (refusal.status === 405) reply.header("allow", "POST");
      return reply.code(refusal.status).type(CONTENT_TYPES[encoding]).send(encodeRefusal(refusal, encoding));
    });

    for (const signal of SIGNALS) {
      const url = `/v1/${signal}`;
      const config = { doc: { summary: `Receive ${signal} over OTLP` } };
      scope.route({
        url,
        method: ["GET", "PUT", "PATCH", "DELETE"],
        config: { doc: { summary: "Refused: this route is write-only" } },
        handler: () => Promise.reject(new Refusal(405, "method_not_allowed", "Send telemetry with POST.")),
      });
      scope.post(url, { config }, async (request, reply) => {
        const encoding = encodingOf(request);
        const compression = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
        if (!encoding || !["gzip", "identity"].includes(compression)) {
          const expected = `Send ${Object.values(CONTENT_TYPES).join(" or ")}, plain or with Content-Encoding: gzip.`;
          throw new Refusal(415, "unsupported_media_type", expected);
        }
        const body = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
        const receiver = await telemetry.receiver();
        const answer = await receiver.receive({ signal, encoding, body, isGzipped: compression === "gzip" });
        return reply.type(CONTENT_TYPES[encoding]).send(answer);
      });
    }
  });
}

function toRefusal(error: FastifyError): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal(error.statusCode ?? 500, "server_error", error.message);
}
