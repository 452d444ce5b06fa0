import { hash, timingSafeEqual } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../protocol/failure.ts";
import { TOKEN_PROTOCOL_PREFIX, VISITOR_HEADER, VISITOR_PROTOCOL_PREFIX } from "../protocol/meta.ts";
import { isAllowedHost, isOwnOrigin } from "./hosts.ts";
import { isLostBrowser } from "./routes/pages.ts";
import type { App, HttpSettings } from "./services.ts";

const SECURITY_HEADERS = {
  "content-security-policy": [
    "default-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'self'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
};

const digest = (text: string): Buffer => hash("sha256", text, "buffer");

/** The one check before every route and every upgrade: Host, then Origin, then token, then mode. */
export function installGate(app: App, settings: HttpSettings): void {
  const expected = settings.tokens.map(digest);
  app.decorateRequest("visitor", undefined);

  app.addHook("onRequest", (request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    const { host } = request.headers;
    if (!isAllowedHost(host, settings)) {
      throw new Refusal(
        400,
        "host_not_allowed",
        `The host "${host}" is not allowed. To allow it, start with --allowed-host.`,
      );
    }
    const fallback = isLostBrowser(request, settings) ? "public" : request.is404 ? "visitor" : "developer";
    const access = request.routeOptions.config.access ?? fallback;
    const isCrossOrigin = checkOrigin(request, reply, settings, access === "public");
    if (isCrossOrigin && request.method === "OPTIONS") return void reply.code(204).send();
    if (access === "public") return done();

    if (expected.length > 0) checkToken(request, expected);
    if (settings.mode === "user") {
      if (access === "developer")
        throw new Refusal(403, "developer_mode_required", "This is not available in user mode.");
      // API clients that name no visitor share one, which lists nothing: they keep the ids they were given.
      const name = request.headers[VISITOR_HEADER] ?? fromSubprotocol(request, VISITOR_PROTOCOL_PREFIX);
      request.visitor = name ? digest(String(name)).toString("base64url") : ANONYMOUS;
    }
    done();
  });
}

export const ANONYMOUS = "anonymous";

/** True for another site that was allowed in. */
function checkOrigin(request: FastifyRequest, reply: FastifyReply, settings: HttpSettings, isPublic: boolean): boolean {
  const { origin, host, "sec-fetch-site": site } = request.headers;
  // A browser sends no Origin with an image or a script that another site embeds.
  const isOwn = origin
    ? isOwnOrigin(origin, host, settings)
    : isPublic || (site !== "cross-site" && site !== "same-site");
  if (isOwn) return false;
  if (!origin || !settings.corsOrigins.some((allowed) => allowed === origin || allowed === "*")) {
    throw new Refusal(
      403,
      "origin_not_allowed",
      "Pages from another origin may not use this server. See --cors-origin.",
    );
  }
  reply.headers({
    vary: "origin",
    "access-control-allow-origin": origin,
    "access-control-allow-methods": "GET, POST, PUT, PATCH, DELETE",
    "access-control-allow-headers": request.headers["access-control-request-headers"] ?? "",
    "access-control-expose-headers": "x-response-id",
  });
  return true;
}

function checkToken(request: FastifyRequest, expected: Buffer[]): void {
  const given =
    /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? fromSubprotocol(request, TOKEN_PROTOCOL_PREFIX);
  const where = "The server prints it at start-up.";
  if (!given) throw new Refusal(401, "missing_token", `Send the token as "Authorization: Bearer TOKEN". ${where}`);
  if (!expected.some((token) => timingSafeEqual(digest(given), token)))
    throw new Refusal(401, "invalid_token", `That token is not valid. ${where}`);
}

function fromSubprotocol({ headers }: FastifyRequest, prefix: string): string | undefined {
  const protocol = headers["sec-websocket-protocol"]?.split(/\s*,\s*/).find((name) => name.startsWith(prefix));
  return protocol && Buffer.from(protocol.slice(prefix.length), "base64url").toString();
}
