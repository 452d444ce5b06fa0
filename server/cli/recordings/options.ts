export interface CheckOptions {
  /** A live agent or workflow. It runs in this process, so mocks apply. Default: the entity that the file names. */
  entity?: unknown;
  /** Default: as the file says. */
  tools?: "real" | "recorded";
  /** Added to the file's own. */
  mask?: string[];
  /** Accepts what differs, by writing it into the file. */
  update?: boolean;
  /** Default 30 s. */
  timeoutMs?: number;
}
