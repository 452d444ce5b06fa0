import type { Message } from "../protocol/message.ts";
import type { Conversation, Page } from "../protocol/run.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import { type PageOptions, toPage } from "./page.ts";

export interface ConversationFilter extends PageOptions {
  entityId?: string;
  /** Undefined for the developer, who sees everyone's. */
  visitor?: string;
}

/** `agent_id` and `entity_id` match the metadata, or without it, the entity that the conversation is with. */
export interface MetadataFilter extends PageOptions {
  agent_id?: string;
  entity_id?: string;
  type?: string;
  visitor?: string;
}

export interface StoredMessage {
  id: string;
  /** Absent when a client added it. */
  runId?: string;
  message: Message;
}

export interface MessageRange {
  from?: string;
  order: "asc" | "desc";
  limit: number;
}

export class Conversations {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
  ) {}

  /** A conversation stays with the visitor who created it. */
  save(conversation: Conversation, visitor?: string): void {
    this.db.run(
      `INSERT INTO conversations (id, entity_id, visitor, updated_at, body) VALUES (?1, ?2, ?3, ?4, ?5)
       ON CONFLICT (id) DO UPDATE SET entity_id = ?2, updated_at = ?4, body = ?5`,
      conversation.id,
      conversation.entityId ?? null,
      visitor ?? null,
      conversation.updatedAt,
      JSON.stringify(conversation),
    );
  }

  /** To a visitor, anyone else's conversation does not exist. */
  get(id: string, visitor?: string): Conversation | undefined {
    const sql = "SELECT body FROM conversations WHERE id = ?1 AND (?2 IS NULL OR visitor = ?2)";
    const row = this.db.get<{ body: string }>(sql, id, visitor ?? null);
    return row && JSON.parse(row.body);
  }

  /** The most recently used first. */
  list({ entityId, visitor, before, limit }: ConversationFilter): Page<Conversation> {
    const rows = this.db.all<{ body: string }>(
      `SELECT body FROM conversations
       WHERE ${entityId === undefined ? "?1 IS NULL" : "entity_id = ?1"} AND (?2 IS NULL OR visitor = ?2)
         AND ${before === undefined ? "?3 IS NULL" : "(updated_at, key) < (SELECT updated_at, key FROM conversations WHERE id = ?3)"}
       ORDER BY updated_at DESC, key DESC LIMIT ?4`,
      entityId ?? null,
      visitor ?? null,
      before ?? null,
      limit + 1,
    );
    return toPage(rows, limit, ({ body }) => JSON.parse(body));
  }

  /** The most recently created first. */
  search({ agent_id, entity_id, type, visitor, before, limit }: MetadataFilter): Page<Conversation> {
    const rows = this.db.all<{ body: string }>(
      `SELECT body FROM conversations
       WHERE key < coalesce((SELECT key FROM conversations WHERE id = ?5), 1e18) AND (?4 IS NULL OR visitor = ?4)
         AND instr(body, ?7)
         AND (?1 IS NULL OR coalesce(body ->> '$.metadata.agent_id', entity_id) = ?1)
         AND (?2 IS NULL OR coalesce(body ->> '$.metadata.entity_id', entity_id) = ?2)
         AND (?3 IS NULL OR body ->> '$.metadata.type' = ?3)
       ORDER BY key DESC LIMIT ?6`,
      ...[agent_id, entity_id, type, visitor, before].map((value) => value ?? null),
      limit + 1,
      // Looking for the text first spares most rows the parsing.
      JSON.stringify(agent_id ?? entity_id ?? type ?? "id"),
    );
    return toPage(rows, limit, ({ body }) => JSON.parse(body));
  }

  history(id: string): Message[] {
    const rows = this.db.all<{ body: string }>("SELECT body FROM messages WHERE conversation_id = ? ORDER BY key", id);
    return rows.map(({ body }) => this.contents.unpack(id, body));
  }

  /** The history that this run was given. */
  historyBefore(id: string, runId: string): Message[] {
    const sql = `SELECT body FROM messages WHERE conversation_id = ?1 AND key < coalesce(
                   (SELECT min(m.key) FROM messages m JOIN runs r ON r.id = m.run_id
                    WHERE m.conversation_id = ?1 AND r.key >= (SELECT key FROM runs WHERE id = ?2)), 1e18)
                 ORDER BY key`;
    return this.db.all<{ body: string }>(sql, id, runId).map(({ body }) => this.contents.unpack(id, body));
  }

  /** Replaces what the run added before it paused. */
  setMessages(id: string, runId: string, messages: Message[], { isFirstHalt }: { isFirstHalt: boolean }): void {
    if (!isFirstHalt) this.db.run("DELETE FROM messages WHERE conversation_id = ? AND run_id = ?", id, runId);
    this.addMessages(id, runId, messages, runId);
  }

  /** The messages' ids are the prefix and their position. */
  addMessages(id: string, idPrefix: string, messages: Message[], runId?: string): StoredMessage[] {
    const stored = messages.map((message, index) => ({ id: `${idPrefix}${index}`, runId, message }));
    for (const { id: messageId, message } of stored) {
      const sql = "INSERT INTO messages (id, conversation_id, run_id, body) VALUES (?, ?, ?, ?)";
      this.db.run(sql, messageId, id, runId ?? null, this.contents.pack(id, message));
    }
    return stored;
  }

  /** A stretch of the history, which starts with the message `from` if that is given. */
  messages(id: string, { from, order, limit }: MessageRange): StoredMessage[] {
    const start = "(SELECT key FROM messages WHERE conversation_id = ?1 AND id = ?2)";
    const rows = this.db.all<{ id: string; run_id: string | null; body: string }>(
      `SELECT id, run_id, body FROM messages WHERE conversation_id = ?1
         AND ${from === undefined ? "?2 IS NULL" : `key ${order === "asc" ? ">=" : "<="} ${start}`}
       ORDER BY key ${order} LIMIT ?3`,
      id,
      from ?? null,
      limit,
    );
    return rows.map((row) => ({
      id: row.id,
      runId: row.run_id ?? undefined,
      message: this.contents.unpack(id, row.body),
    }));
  }

  /** A message that is left without parts is removed. */
  replaceMessage(id: string, messageId: string, message: Message): void {
    const where = "WHERE conversation_id = ? AND id = ?";
    if (message.parts.length === 0) this.db.run(`DELETE FROM messages ${where}`, id, messageId);
    else this.db.run(`UPDATE messages SET body = ? ${where}`, this.contents.pack(id, message), id, messageId);
  }
}
