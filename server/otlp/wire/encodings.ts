// Bytes to plain objects and back. What the objects mean is for the readers beside this file.
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import protobuf from "protobufjs";
import { Refusal } from "../../protocol/failure.ts";
import type { Signal } from "../../protocol/telemetry.ts";
import { MAX_OBJECTS, tooManyBytes, tooManyObjects } from "../limits.ts";
import { SCHEMA } from "./schema.ts";

export type Encoding = "json" | "protobuf";

const root = protobuf.parse(SCHEMA).root.resolveAll();
// A field that was not sent reads as undefined, as it does in JSON.
for (const type of root.nestedArray as protobuf.Type[]) {
  for (const { name, repeated } of type.fieldsArray) if (!repeated) type.ctor.prototype[name] = undefined;
}

export async function inflate(bytes: Buffer, limit: number): Promise<Buffer> {
  return promisify(gunzip)(bytes, { maxOutputLength: limit, chunkSize: 256 * 1024 }).catch((error) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw tooManyBytes(limit);
    throw new Refusal(400, "invalid_gzip", `The gzip data is damaged or cut short (${error.message}).`);
  });
}

export function parseProtobuf(signal: Signal, bytes: Buffer): unknown {
  const reader = protobuf.Reader.create(bytes);
  const { size } = reader;
  let objects = 0;
  // A size comes before each nested message.
  reader.size = () => {
    if (++objects > MAX_OBJECTS) throw tooManyObjects();
    return size.call(reader);
  };
  try {
    return root.lookupType(signal).decode(reader);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(400, "invalid_protobuf", `This is not OTLP ${signal} in protobuf: ${(error as Error).message}.`);
  }
}

/** An integer that a double would round. Inside a string the quotes around the name would be escaped. */
const LONG_INTEGER = /("(?:\w{0,20}[tT]imeUnixNano|intValue|asInt)"\s*:\s*)(-?\d{16,20})(?=\s*[,}])/g;

export function parseJson(text: string): unknown {
  for (const opening of text.length > MAX_OBJECTS ? "{[" : "") {
    let objects = 0;
    for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at + 1)) {
      if (++objects > MAX_OBJECTS) throw tooManyObjects();
    }
  }
  try {
    return JSON.parse(text.replace(LONG_INTEGER, '$1"$2"') || "{}");
  } catch (error) {
    throw new Refusal(400, "invalid_json", `This is not valid JSON: ${(error as Error).message}.`);
  }
}

export function encodeProtobuf(type: "Reply" | "RpcStatus", message: object): Buffer {
  return Buffer.from(root.lookupType(type).encode(message).finish());
}
