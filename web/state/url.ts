import { navigate, useLocationProperty } from "wouter/use-browser-location";
import { PROXY_ENTITY } from "../../server/protocol/meta.ts";
import { baseUrl } from "../api/base.ts";

/** One parameter of the page's URL. The caller renders again only when that one changes. */
export const useParam = (name: string): string | undefined =>
  useLocationProperty(() => new URLSearchParams(location.search).get(name) ?? "") || undefined;

/** Changes some parameters and keeps the rest. Undefined removes one. */
export function setParams(changes: Record<string, string | undefined>, { replace = true } = {}): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  navigate(url, { replace });
}

/** Unlike the router's hook, this does not make its caller render again at every change of the URL. */
export const goTo = (path: string, options?: { replace?: boolean }): void =>
  navigate(baseUrl.pathname.slice(0, -1) + path, options);

/** For `Link` and `goTo`, which add the app's path prefix. */
export function entityPath(entityId: string, params: { conversation?: string; run?: string } = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  const page = entityId === PROXY_ENTITY ? "/playground" : `/entities/${encodeURIComponent(entityId)}`;
  return `${page}${query && `?${query}`}`;
}

/** The entity whose page is open. */
export function useEntityId(): string | undefined {
  // The router decodes only some escapes, so a name with "%" or "#" is read from the raw path.
  const encoded = useLocationProperty(() => /\/entities\/([^/]+)\/?$/.exec(location.pathname)?.[1] ?? "");
  return encoded ? decodeURIComponent(encoded) : undefined;
}
