import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Decodes as browsers do: UTF-8, unless a byte order mark says otherwise. */
export const readText = (file: string): string => legacyHookDecode(readFileSync(file));
