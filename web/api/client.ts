import { create } from "zustand";
import { type ErrorBody, Refusal } from "../../server/protocol/failure.ts";
import { VISITOR_HEADER } from "../../server/protocol/meta.ts";
import { urlOf } from "./base.ts";
import { getToken, getVisitorId } from "./credentials.ts";

type Query = Record<string, string | number | boolean | undefined>;

/** True once the server has asked for a token. */
export const useSignedOut = create<boolean>(() => false);

/** Sends a request with credentials. Throws a `Refusal` when the server answers with an error. */
export async function request(path: string, init: RequestInit & { query?: Query } = {}): Promise<Response> {
  const url = urlOf(path);
  for (const [name, value] of Object.entries(init.query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers = new Headers(init.headers);
  const token = getToken();
  if (token) headers.set("authorization", `Bearer ${token}`);
  headers.set(VISITOR_HEADER, getVisitorId());

  const response = await fetch(url, { ...init, headers }).catch((cause) => {
    throw new Error("The server cannot be reached. Check that it is running, then try again.", { cause });
  });
  if (response.ok) return response;
  if (response.status === 401) useSignedOut.setState(true);
  throw await refusalOf(response);
}

async function refusalOf(response: Response): Promise<Refusal> {
  // A proxy in between may answer with a page of its own.
  const body: Partial<ErrorBody> | undefined = await response.json().catch(() => undefined);
  const message = body?.error?.message ?? `The server answered ${response.status} ${response.statusText}`.trim();
  return new Refusal(response.status, body?.error?.code ?? "http_error", message, body?.error?.param ?? undefined);
}

async function send<Result>(method: string, path: string, body?: unknown, query?: Query): Promise<Result> {
  const content = body !== undefined && { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const text = await (await request(path, { method, query, ...content })).text();
  return text ? JSON.parse(text) : (undefined as Result);
}

export const api = {
  get: <Result>(path: string, query?: Query) => send<Result>("GET", path, undefined, query),
  post: <Result>(path: string, body: unknown = {}) => send<Result>("POST", path, body),
  put: <Result>(path: string, body: unknown) => send<Result>("PUT", path, body),
  patch: <Result>(path: string, body: unknown) => send<Result>("PATCH", path, body),
  delete: (path: string) => send<void>("DELETE", path),
};

export const isNotFound = (error: unknown): boolean => error instanceof Refusal && error.status === 404;
