import OpenAI from "openai";
import type { Devui } from "./devui.ts";

export const clientOf = (devui: Pick<Devui, "url" | "token">, defaultHeaders = {}): OpenAI =>
  new OpenAI({ baseURL: `${devui.url}/v1`, apiKey: devui.token, defaultHeaders, maxRetries: 0 });

export async function collect<T>(items: AsyncIterable<T> | PromiseLike<AsyncIterable<T>>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of Symbol.asyncIterator in items ? items : await items) all.push(item);
  return all;
}

/** The types in order, without the `response.` prefix and without repeats in a row. */
export const typesOf = (events: { type: string }[]): string[] =>
  events.map(({ type }) => type.replace("response.", "")).filter((type, index, all) => type !== all[index - 1]);
