export const SIGNALS = ["traces", "metrics", "logs"] as const;
export type Signal = (typeof SIGNALS)[number];

/** What the items of each signal are called. */
export const ITEM_NAMES: Record<Signal, string> = { traces: "spans", metrics: "data points", logs: "log records" };

/** Backends with a format of their own, which `--export` switches on. */
export const VENDORS = ["zipkin", "azure-monitor"] as const;
export type Vendor = (typeof VENDORS)[number];

export const OTLP_PROTOCOLS = ["grpc", "http/protobuf", "http/json"] as const;
export type ExportProtocol = (typeof OTLP_PROTOCOLS)[number] | Vendor;

/** How one signal fares at one destination. Counts are of its items. */
export interface ExportStatus {
  signal: Signal;
  protocol: ExportProtocol;
  /** Without credentials. */
  endpoint: string;
  /** `unsupported`: the backend does not take this signal, which is no error. */
  state: "idle" | "ok" | "retrying" | "failing" | "unsupported";
  sent: number;
  queued: number;
  dropped: number;
  lastError?: { message: string; at: number };
}

export interface StoreSize {
  bytes: number;
  maxBytes: number;
  /** Traces that made room since the server started. */
  removedTraces: number;
}

/** `GET /api/telemetry`. */
export interface TelemetryStatus {
  exports: ExportStatus[];
  forwardsContent: boolean;
  /** The addresses of `--otlp-receiver`. */
  receiver?: { grpc: string; http: string };
  store: StoreSize;
}

/** An item of `GET /api/services`. */
export interface ServiceSummary {
  name: string;
  traceCount: number;
}

/** `POST /api/import`. */
export interface ImportResult {
  /** The largest first. */
  traceIds: string[];
  /** The items of each signal in the file. */
  counts: Record<Signal, number>;
  rejected: number;
  /** What is wrong with the first rejected item. */
  problem?: string;
}

const counted = (count: number, plural: string): string =>
  `${count.toLocaleString("en")} ${count === 1 ? plural.slice(0, -1) : plural}`;

export function describeImport({ traceIds, counts, rejected, problem }: ImportResult): string {
  const items = SIGNALS.filter((signal) => counts[signal] > 0).map((signal) => {
    const within = signal === "traces" ? ` in ${counted(traceIds.length, "traces")}` : "";
    return counted(counts[signal], ITEM_NAMES[signal]) + within;
  });
  return `Imported ${items.join(", ")}.${rejected > 0 ? ` Skipped ${counted(rejected, "items")}: ${problem}.` : ""}`;
}
