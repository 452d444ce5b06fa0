import type { SavedMessage } from "../../protocol/checkpoint.ts";
import { decode, encode, UnstorableError } from "../../protocol/codec.ts";
import type { Json } from "../../protocol/json.ts";

/** A message on its way. Each reader gets its own copy, so a run behaves the same whether or not it was resumed. */
export interface Envelope extends SavedMessage {
  /** A value that cannot be encoded, such as an instance of a class, travels by reference. */
  live?: { value: unknown; reason: string };
}

export function pack(value: unknown): Pick<Envelope, "data" | "live"> {
  try {
    return { data: encode(value) };
  } catch (error) {
    if (!(error instanceof UnstorableError)) throw error;
    return { data: null, live: { value, reason: error.message } };
  }
}

export const unpack = ({ data, live }: Pick<Envelope, "data" | "live">): unknown => (live ? live.value : decode(data));

export function toSaved(envelope: Envelope): SavedMessage & Json {
  if (!envelope.live) return envelope as SavedMessage & Json;
  throw new UnstorableError(`A message from "${envelope.source}" holds ${envelope.live.reason}. Send plain data.`);
}
