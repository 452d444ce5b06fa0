// What a search looks at, and how text becomes words. The index and queries must split text the same way.
import { isObject, type Json, tryParse } from "../protocol/json.ts";
import type { Excerpt } from "./history.ts";

const NON_ASCII = /[^\0-\x7f]/;
/** In scripts without spaces, and among emoji, each character is a word, so that any run of them is found as a phrase. */
const ALONE =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{So}]/gu;
const ACCENTS = /[\u0300-\u036f]|\ufe0f/g;
const NOT_A_WORD = /[^\p{L}\p{N}\p{M}\p{So}]+/gu;

const fold = (text: string): string => text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").toLowerCase();

/** Words without case or accents, between spaces. */
const wordsOf = (text: string): string => fold(text).replace(NOT_A_WORD, " ").replace(ALONE, " $& ");

/** For SQLite's `ascii` tokenizer, which splits and folds plain text by itself. */
export const indexable = (text: string): string => (NON_ASCII.test(text) ? wordsOf(text) : text.replaceAll("\0", " "));

/** Words that must follow each other. */
export interface Term {
  words: string[];
  /** The last word may go on. */
  isPrefix: boolean;
  /** Finds it in folded text. */
  pattern: RegExp;
}

/** Words hold only letters, digits and symbols, so none needs escaping. */
const patternOf = (words: string[]): RegExp =>
  new RegExp(`${NON_ASCII.test(words[0]) ? "" : "(?<![a-z\\d])"}${words.join("[^\\p{L}\\p{N}]{0,20}")}`, "u");

export const MAX_QUERY_LENGTH = 500;
/** One or two letters start too many words to be of use. */
const MIN_PREFIX = 3;

/** Each word, or phrase in double quotes, is a term. Punctuation only separates. */
export function termsOf(query: string): Term[] {
  const parts = new Set(query.match(/"[^"]*"|\S+/g));
  return [...parts].flatMap((part) => {
    const words = wordsOf(part).split(" ").filter(Boolean);
    const isPrefix = !part.endsWith('"') && (words.at(-1)?.length ?? 0) >= MIN_PREFIX;
    return words.length > 0 ? [{ words, isPrefix, pattern: patternOf(words) }] : [];
  });
}

/** Attributes that describe an entity or our own bookkeeping, so that they would match all of its runs. */
const UNSEARCHED = /^devui\.|definitions?$|description$|stacktrace$|^ai\.prompt\.tools|^llm\.tools\./;
/** The frame around a message's words. */
const FRAME = new Set(["role", "type", "finish_reason"]);
const ENCODED_FILE = /^(?:data:[^,]{0,100},)?[A-Za-z\d+/=]{500}/;

export const isSearched = (attribute: string): boolean => !UNSEARCHED.test(attribute);

/** Adds the strings and numbers in a value. Text that holds JSON is read, so that its escapes do not hide words. */
export function collectTexts(value: Json | undefined, texts: Set<string>): Set<string> {
  const stack = [value];
  while (stack.length > 0) {
    const next = stack.pop();
    if (Array.isArray(next)) for (let at = next.length - 1; at >= 0; at--) stack.push(next[at]);
    else if (isObject(next)) {
      const isFrame = "parts" in next || "type" in next;
      for (const key of Object.keys(next).reverse()) if (!(isFrame && FRAME.has(key))) stack.push(next[key]);
    } else if (typeof next === "number") texts.add(String(next));
    else if (typeof next === "string" && !texts.has(next)) {
      // Parsing would round a long integer, such as an id.
      const isJson = (next[0] === "{" || next[0] === "[") && !/[:,[]\s*\d{16}/.test(next);
      const parsed = isJson ? tryParse(next) : undefined;
      if (parsed !== undefined) stack.push(parsed);
      else if (!ENCODED_FILE.test(next)) texts.add(next);
    }
  }
  return texts;
}

const BEFORE = 40;
const AFTER = 260;

/** A line of the text: around the first term that it holds, or else its start. `found` counts the terms it holds. */
export function excerptOf(text: string, terms: Term[]): { excerpt: Excerpt; found: number } {
  const folded = terms.length > 0 ? fold(text) : text;
  const matches = terms.map(({ pattern }) => pattern.exec(folded)).filter(Boolean);
  const [match] = matches;
  // Folding seldom changes the length. Where it does, the place is near enough to show but not to mark.
  const start = match?.index ?? 0;
  const end = match && fold(text.slice(start, start + match[0].length)) === match[0] ? start + match[0].length : start;
  const line = (from: number, to: number) =>
    text
      .slice(Math.max(0, from), to)
      .replace(/\s+/g, " ")
      .replace(/\p{Surrogate}/gu, "");
  const from = start > 2 * BEFORE ? start - BEFORE : 0;
  return {
    found: matches.length,
    excerpt: [
      (from > 0 ? "…" : "") + line(from, start),
      line(start, end),
      line(end, end + AFTER) + (end + AFTER < text.length ? "…" : ""),
    ],
  };
}
