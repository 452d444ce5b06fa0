import type { Failure, SourceLocation } from "./failure.ts";
import type { JsonObject } from "./json.ts";

export type EntityKind = "agent" | "workflow";

export interface ToolInfo {
  name: string;
  description?: string;
  parameters: JsonObject;
  needsApproval: boolean;
}

/** What loaded code says about itself. User mode sends only the fields down to `inputSchema`. */
export interface EntityInfo {
  kind: EntityKind;
  name?: string;
  description?: string;
  /** Prompts that an empty chat offers. */
  starters?: string[];
  /** The offline rule-based model answers, not a real one. */
  offlineModel?: boolean;
  /** The JSON Schema of a value input. Absent when the entity takes chat messages. */
  inputSchema?: JsonObject;

  framework?: string;
  instructions?: string;
  model?: string;
  tools?: ToolInfo[];
  /** The names of MCP servers and the like, whose tools are known only once connected. */
  toolSources?: string[];
  outputSchema?: JsonObject;
  middleware?: string[];
  /** The `workflow.definition` object. */
  definition?: JsonObject;
}

export interface LoadFailure extends Failure {
  location?: SourceLocation;
}

/** An entry of the catalog. Code loads on first use, so until then `kind` and `name` come from the file. */
export interface Entity {
  id: string;
  kind: EntityKind | "unknown";
  name: string;
  description?: string;
  status: "idle" | "loading" | "ready" | "failed";
  /** Absent for a live object, and in user mode. */
  path?: string;
  /** A hash of the code that new runs get. */
  codeVersion?: string;
  error?: LoadFailure;
  warnings?: string[];
}

export interface EntityDetail extends Entity {
  /** Absent when loading failed. */
  info?: EntityInfo;
}

export interface EntityList {
  entities: Entity[];
  /** The scanned folder, and its source files that are not entities. Developer mode only. */
  directory?: string;
  skipped?: { file: string; reason: string }[];
}

/** An entity that comes with the package, to be copied into the user's folder. */
export type Sample = Pick<Entity, "id" | "kind" | "name" | "description">;
