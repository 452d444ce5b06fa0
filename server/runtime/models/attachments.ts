import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { FilePart } from "../../protocol/message.ts";

/** No provider takes a text file as an attachment in every API, and all of them take its text. */
export function attachedText({ mediaType, filename, data }: FilePart): string | undefined {
  if (data === undefined || !/^text\/|^application\/(json|xml|yaml)/.test(mediaType)) return undefined;
  return `File ${filename ?? ""}:\n${legacyHookDecode(Buffer.from(data, "base64"))}`;
}

export const urlOf = ({ url, mediaType, data }: FilePart): string => url ?? `data:${mediaType};base64,${data}`;
