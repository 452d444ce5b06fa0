import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Catalog } from "../catalog/catalog.ts";
import type { Receiver } from "../otlp/receiver.ts";
import type { Mode } from "../protocol/meta.ts";
import type { TelemetryStatus } from "../protocol/telemetry.ts";
import type { Debugger } from "../runs/debug/debugger.ts";
import type { Feed } from "../runs/feed.ts";
import type { Inbox } from "../runs/inbox.ts";
import type { Runs } from "../runs/runs.ts";
import type { Store } from "../store/store.ts";
import type { ShapeName } from "./responses/shapes.ts";

export interface HttpSettings {
  mode: Mode;
  /** Any of them is accepted. Empty when authentication is off. */
  tokens: string[];
  /** The address that the server listens on. */
  host: string;
  allowedHosts: string[];
  corsOrigins: string[];
  uiEnabled: boolean;
  /** Proxy mode has a key. */
  hasProxy: boolean;
}

export interface TelemetryServices {
  inbox: Inbox;
  /** Its code loads on first use. */
  receiver(): Promise<Receiver>;
  status(): TelemetryStatus;
}

/** What routes are built from. */
export interface Services {
  settings: HttpSettings;
  catalog: Catalog;
  runs: Runs;
  debug: Debugger;
  store: Store;
  feed: Feed;
  telemetry: TelemetryServices;
  setTracing(enabled: boolean): void;
}

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Who may use a route. One that does not say is for developers, so a new route is closed in user mode. */
export type Access = "public" | "visitor" | "developer";

export const PUBLIC = { access: "public" } as const;
export const VISITORS = { access: "visitor" } as const;

/** The config of a documented route that visitors may use too. */
export const forVisitors = (summary: string, returns: ShapeName) => ({ ...VISITORS, doc: { summary, returns } });

declare module "fastify" {
  interface FastifyContextConfig {
    access?: Access;
    /** For the OpenAPI document. */
    doc?: { summary: string; returns?: ShapeName };
  }
  interface FastifyRequest {
    /** Set in user mode, and only then. */
    visitor?: string;
  }
}
