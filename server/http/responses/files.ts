import send from "@fastify/send";
import { z } from "zod";
import { Refusal } from "../../protocol/failure.ts";
import type { FilePart } from "../../protocol/message.ts";
import type { InputPart } from "./request.ts";

const UNKNOWN_TYPE = "application/octet-stream";
const base64 = z.base64().min(1);

const typeOf = (name: string | undefined): string | null => (name ? send.mime.getType(name) : null);

/** `at` is the part's place in the request, for errors. A URL goes to the provider; this server never fetches it. */
export function toFilePart(part: InputPart & { type: "input_image" | "input_file" }, at: string): FilePart {
  const isImage = part.type === "input_image";
  const filename = isImage ? undefined : (part.filename ?? undefined);
  const field = isImage ? "image_url" : part.file_url ? "file_url" : "file_data";
  const source = isImage ? part.image_url : part.file_url || part.file_data || "";
  const refusal = (expected: string) =>
    new Refusal(400, "invalid_file", `${at}.${field}: expected ${expected}.`, `${at}.${field}`);

  const [head = "", declared] = /^data:([^;,]*)[^,]{0,200};base64,/.exec(source) ?? [];
  if (head || field === "file_data") {
    // Encoders for mail break their lines.
    const data = source.slice(head.length).replace(/\s/g, "");
    if (!base64.safeParse(data).success) throw refusal("the file's content in base64");
    const mediaType = (declared !== UNKNOWN_TYPE && declared) || typeOf(filename) || UNKNOWN_TYPE;
    return { type: "file", mediaType, filename, data };
  }
  if (!/^https?:/i.test(source) || !URL.canParse(source)) throw refusal("an http(s) URL or a base64 data URL");
  const guess = typeOf(filename ?? new URL(source).pathname);
  const mediaType = isImage && !guess?.startsWith("image/") ? "image/*" : (guess ?? "application/pdf");
  return { type: "file", mediaType, filename, url: source };
}
