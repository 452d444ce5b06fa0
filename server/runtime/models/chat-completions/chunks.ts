import { AsyncResource } from "node:async_hooks";
import type { Readable } from "node:stream";
import { convertOpenAICompatibleChatUsage, mapOpenAICompatibleFinishReason } from "@ai-sdk/openai-compatible/internal";
import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { type StreamingToolCallDelta, StreamingToolCallTracker } from "@ai-sdk/provider-utils";
import { createParser } from "eventsource-parser";
import { tryParse } from "../../../protocol/json.ts";
import { ModelError } from "../errors.ts";

type ContentPart = { text?: string; thinking?: ContentPart[] };
type CallDelta = StreamingToolCallDelta & { extra_content?: { google?: { thought_signature?: string } } };

interface Chunk {
  id?: string;
  model?: string;
  error?: unknown;
  usage?: Parameters<typeof convertOpenAICompatibleChatUsage>[0];
  choices?: {
    finish_reason?: string | null;
    delta?: {
      content?: string | ContentPart[] | null;
      refusal?: unknown;
      reasoning_content?: string | null;
      reasoning?: string | null;
      tool_calls?: CallDelta[] | null;
    };
  }[];
}

const MAX_EVENT_CHARS = 64 * 2 ** 20;
/** Waiting for the end of a finished stream lets the next request use its connection. */
const LINGER_MS = 500;
const TOO_LARGE = `The model sent an event of more than ${MAX_EVENT_CHARS / 2 ** 20} MiB. Ask for a smaller reply, or check the base URL.`;

/** Turns chat completion chunks into the AI SDK's stream parts. Text that arrives together is passed on together. */
export function readChunks(response: Readable, take: (part: LanguageModelV3StreamPart) => void): Promise<void> {
  const reader = new ChunkReader();
  /** Set once the stream has said that it is done. */
  let lingering: NodeJS.Timeout | undefined;
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onEvent({ data }) {
      if (data === "[DONE]") lingering ??= setTimeout(() => response.destroy(new Error("It stayed open.")), LINGER_MS);
      else if (data) reader.read(data);
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new ModelError(TOO_LARGE);
    },
  });
  return new Promise((resolve, reject) => {
    function feed(text: string, isLast: boolean): void {
      try {
        parser.feed(text);
        if (isLast) reader.finish();
        for (const part of reader.parts.splice(0)) take(part);
        if (isLast) resolve();
      } catch (error) {
        reject(error);
        response.destroy();
      }
    }
    // The socket may be an earlier run's, and its events would come in that run's context.
    const inThisRun = new AsyncResource("reply");
    response.setEncoding("utf8");
    response.on("readable", () => {
      for (let text = response.read(); text !== null; text = response.read())
        inThisRun.runInAsyncScope(feed, undefined, text, false);
    });
    // The last event may lack its blank line.
    const end = () => inThisRun.runInAsyncScope(feed, undefined, "\n\n", true);
    response.on("end", end).on("close", () => clearTimeout(lingering));
    response.on("error", (cause) => {
      if (lingering) end();
      else reject(new ModelError("The connection to the model broke off in the middle of its reply.", { cause }));
    });
    if (response.destroyed) response.emit("error", response.errored);
  });
}

class ChunkReader {
  readonly parts: LanguageModelV3StreamPart[] = [];
  readonly #calls = new StreamingToolCallTracker<CallDelta>(
    { enqueue: (part: LanguageModelV3StreamPart) => void this.parts.push(part) },
    {
      // Gemini refuses a later request that does not return this signature.
      extractMetadata: ({ extra_content }) => {
        const thoughtSignature = extra_content?.google?.thought_signature;
        return thoughtSignature ? { google: { thoughtSignature } } : undefined;
      },
      buildToolCallProviderMetadata: (metadata) => metadata,
    },
  );
  /** By index: `true` once the call has a name, and until then what came before it. */
  readonly #callStarts = new Map<unknown, CallDelta | true>();
  #hasMetadata = false;
  #hasRefused = false;
  #finishReason?: string;
  #usage: Chunk["usage"];

  read(data: string): void {
    const chunk = tryParse(data) as Chunk | null | undefined;
    if (!chunk || chunk.error) {
      this.parts.push({
        type: "error",
        error: chunk?.error ?? `The model sent a chunk that is not JSON: ${data.slice(0, 200)}`,
      });
      return;
    }
    if (!this.#hasMetadata && chunk.id) {
      this.#hasMetadata = true;
      this.parts.push({ type: "response-metadata", id: chunk.id, modelId: chunk.model });
    }
    this.#usage = chunk.usage ?? this.#usage;
    const choice = chunk.choices?.[0];
    this.#finishReason = choice?.finish_reason || this.#finishReason;
    if (!choice?.delta) return;

    const { content, refusal, reasoning_content, reasoning, tool_calls } = choice.delta;
    this.#extend("reasoning-delta", reasoning_content ?? reasoning);
    if (Array.isArray(content)) {
      for (const { text, thinking = [] } of content) {
        for (const thought of thinking) this.#extend("reasoning-delta", thought.text);
        this.#extend("text-delta", text);
      }
    } else this.#extend("text-delta", content);
    if (this.#extend("text-delta", refusal)) this.#hasRefused = true;
    for (const delta of tool_calls ?? []) this.#addCallDelta(delta);
  }

  /** Without a finish reason the reply was cut short: its calls are not passed on, and it has no finish part. */
  finish(): void {
    const raw = this.#finishReason;
    if (!raw) return;
    this.#calls.flush();
    const unified = mapOpenAICompatibleFinishReason(raw, { hasRefusal: this.#hasRefused });
    this.parts.push({
      type: "finish",
      finishReason: { unified, raw },
      usage: convertOpenAICompatibleChatUsage(this.#usage),
    });
  }

  #extend(type: "text-delta" | "reasoning-delta", delta: unknown): boolean {
    if (!delta || typeof delta !== "string") return false;
    const last = this.parts.at(-1);
    if (last?.type === type) last.delta += delta;
    else this.parts.push({ type, id: "0", delta });
    return true;
  }

  /** Some servers send a call's name after its id or its first arguments. */
  #addCallDelta(delta: CallDelta): void {
    const start = this.#callStarts.get(delta.index);
    if (start === true || delta.index == null) {
      this.#calls.processDelta(delta);
      return;
    }
    const name = delta.function?.name;
    const joined = `${start?.function?.arguments ?? ""}${delta.function?.arguments ?? ""}`;
    const merged = { ...start, ...delta, id: start?.id ?? delta.id, function: { name, arguments: joined } };
    this.#callStarts.set(delta.index, name ? true : merged);
    if (name) this.#calls.processDelta(merged);
  }
}
