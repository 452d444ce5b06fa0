import { randomUUID } from "node:crypto";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { type ErrorBody, Refusal } from "../protocol/failure.ts";
import { TooMany } from "../runs/quota.ts";
import { isLostBrowser, sendApp } from "./routes/pages.ts";
import type { App, HttpSettings } from "./services.ts";
import { apology } from "./visitor.ts";

const MAX_DRAINED_BYTES = 256 * 2 ** 20;

/** Refusals that quote an entity's own error. */
const PRIVATE_CODES = new Set(["entity_load_failed", "entity_check_failed"]);

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_denied",
  429: "rate_limit_error",
  500: "server_error",
  507: "server_error",
};

function toRefusal(error: FastifyError, request: FastifyRequest): Refusal {
  const isPrivate = request.visitor !== undefined && PRIVATE_CODES.has(error.code);
  if (error instanceof Refusal && !isPrivate) return error;

  const status = error.statusCode ?? 500;
  if (status === 413)
    return new Refusal(
      413,
      "too_large",
      `The request is over ${request.routeOptions.bodyLimit / 2 ** 20} MiB. Send less at once.`,
    );
  if (status === 415)
    return new Refusal(415, "unsupported_media_type", 'Send the body as "Content-Type: application/json".');
  if (status < 500) return new Refusal(status, "invalid_request", error.message);

  const reference = randomUUID().slice(0, 8);
  console.error(
    `[${reference}] ${request.method} ${request.routeOptions.url} failed:`,
    isPrivate ? error.message : error,
  );
  return new Refusal(isPrivate ? 422 : 500, "server_error", request.visitor ? apology(reference) : error.message);
}

export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const { status, code, message, param = null } = toRefusal(error, request);
  const type = code === "host_not_allowed" ? "invalid_host" : (TYPES[status] ?? "invalid_request_error");
  // The OpenAI SDK would otherwise send a 409 or a 500 again.
  if (status !== 429) reply.header("x-should-retry", "false");
  else reply.header("retry-after", error instanceof TooMany ? error.retryAfterSeconds : 1);
  // Closing the connection under a client that is still sending would lose the reply. The rest is read and dropped.
  if (status === 413 && Number(request.headers["content-length"]) < MAX_DRAINED_BYTES) reply.removeHeader("connection");
  reply.code(status).send({ error: { message, type, code, param } } satisfies ErrorBody);
}

/** Every error leaves in OpenAI's shape. */
export function installErrorHandling(app: App, settings?: HttpSettings): void {
  app.setNotFoundHandler((request, reply) => {
    if (settings && isLostBrowser(request, settings)) return sendApp(request, reply.code(404));
    const { method, url } = request;
    throw new Refusal(404, "not_found", `There is no route ${method} ${url.split("?")[0]}.`);
  });
  app.setErrorHandler(sendError);
}
