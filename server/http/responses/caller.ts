// What a request's headers add to its body.
import type { FastifyRequest } from "fastify";
import { Refusal } from "../../protocol/failure.ts";
import { PROXY_ENTITY } from "../../protocol/meta.ts";
import type { Caller, Task } from "../../runs/start.ts";
import type { HttpSettings } from "../services.ts";
import type { CreateResponse } from "./request.ts";

export type ApiCaller = Caller & Partial<Pick<Task, "entityId" | "modelCall">>;

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(-|$)/;

export function callerOf(request: FastifyRequest, body: CreateResponse, settings: HttpSettings): ApiCaller {
  const { visitor, headers } = request;
  // As W3C Trace Context says, a bad header starts a new trace. A visitor must not write into someone else's.
  const [, traceId, parentSpanId] = (!visitor && TRACEPARENT.exec(String(headers.traceparent))) || [];
  const traceParent = traceId ? { traceId, parentSpanId } : undefined;

  if (!isProxied(request, settings)) {
    const entityId = body.metadata?.entity_id ?? body.model ?? undefined;
    if (entityId === undefined || typeof entityId === "string") return { visitor, traceParent, entityId };
    throw new Refusal(400, "invalid_request", "metadata.entity_id: expected text.", "metadata.entity_id");
  }
  if (!body.model) throw new Refusal(400, "missing_model", 'Name the provider\'s model in "model".', "model");
  const modelCall = {
    model: body.model,
    instructions: body.instructions ?? undefined,
    temperature: body.temperature ?? undefined,
    topP: body.top_p ?? undefined,
    maxOutputTokens: body.max_output_tokens ?? undefined,
  };
  return { traceParent, entityId: PROXY_ENTITY, modelCall };
}

/** Throws if the request asks for proxy mode and cannot have it. */
export function isProxied({ headers, visitor }: FastifyRequest, { hasProxy }: HttpSettings): boolean {
  const backend = headers["x-proxy-backend"];
  if (backend === undefined) return false;
  if (visitor) throw new Refusal(403, "developer_mode_required", "Proxy mode is not available in user mode.");
  if (String(backend).toLowerCase() !== "openai") {
    throw new Refusal(400, "unknown_backend", 'X-Proxy-Backend must be "openai".', "X-Proxy-Backend");
  }
  if (hasProxy) return true;
  throw new Refusal(
    503,
    "proxy_not_configured",
    "Proxy mode needs OPENAI_API_KEY. Set it, and start the server again.",
  );
}
