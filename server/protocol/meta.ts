export type Mode = "developer" | "user";

/** `GET /meta`. The names are those of Microsoft's DevUI. */
export interface Meta {
  ui_mode: Mode;
  version: string;
  framework: string;
  runtime: string;
  capabilities: { instrumentation: boolean; openai_proxy: boolean; deployment: boolean };
  auth_required: boolean;
}

const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** What user mode allows. A visitor can take a new id at will, so each limit also has one for everyone together. */
export const USER_LIMITS = {
  bodyBytes: 8 * 1024 * 1024,
  concurrentRuns: { each: 4, all: 32 },
  runsPerMinute: { each: 30, all: 300 },
  requestsPerMinute: { each: 600, all: 6000 },
} as const;

export const maxBodyBytes = (mode: Mode): number => (mode === "user" ? USER_LIMITS.bodyBytes : MAX_BODY_BYTES);

/** The unlisted entity that proxy mode runs: a bare model. No file can have this id. */
export const PROXY_ENTITY = ".model";

/** A random id that the browser keeps. In user mode it decides whose conversations a request sees. */
export const VISITOR_HEADER = "x-devui-visitor";

/** Browsers cannot set headers on a WebSocket, so credentials travel as subprotocols, in base64url. */
export const SOCKET_PROTOCOL = "devui";
export const TOKEN_PROTOCOL_PREFIX = "token.";
export const VISITOR_PROTOCOL_PREFIX = "visitor.";
