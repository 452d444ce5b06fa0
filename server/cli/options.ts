import type { Mode } from "../protocol/meta.ts";
import type { Vendor } from "../protocol/telemetry.ts";

export interface ServeOptions {
  /** Live agents and workflows. They run in this process, without reload or forced kill. */
  entities?: unknown[];
  /** A folder to scan. */
  entitiesDir?: string;
  /** Captures spans. Default false. */
  tracingEnabled?: boolean;
  /** Default `developer`. */
  mode?: Mode;
  /** Default 8080; 0 takes any free port. */
  port?: number;
  /** Default `127.0.0.1`. Any address but loopback needs `authToken`. */
  host?: string;
  /** Opens a browser. Default false. */
  autoOpen?: boolean;
  /** False serves the API alone. */
  uiEnabled?: boolean;
  authEnabled?: boolean;
  /** Default: `DEVUI_AUTH_TOKEN`, else one that is generated and kept in the data folder. */
  authToken?: string;
  /** Host names, besides loopback, under which the server may be reached. */
  allowedHosts?: string[];
  /** Origins of other sites whose pages may call the API. */
  corsOrigins?: string[];
  /** Default `.devui`. */
  dataDir?: string;
  /** Reloads an entity when its files change. Default true. */
  reload?: boolean;
  /** Receives OTLP from other apps, on loopback. Default false. */
  otlpReceiver?: boolean;
  /** Default 4317; 0 takes any free port. */
  otlpGrpcPort?: number;
  /** Default 4318; 0 takes any free port. */
  otlpHttpPort?: number;
  /** Past this, the oldest telemetry is removed. Default 1 GB. */
  maxStoreBytes?: number;
  /** Also sends telemetry to these backends, through their own exporters. */
  exportTo?: Vendor[];
  /** Lets a Node debugger attach to the workers of `entitiesDir`, on loopback, at this port and those above it. */
  inspectPort?: number;
  /** How much is printed. Default `INFO`. */
  logLevel?: LogLevel;
}

export const LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Server {
  url: string;
  /** The one to hand out: in user mode it opens no developer's server. Absent when authentication is off. */
  token?: string;
  /** Ends the runs in progress as interrupted, and frees the port and the data folder. */
  close(): Promise<void>;
}
