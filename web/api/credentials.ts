import { baseUrl } from "./base.ts";

// Servers behind one proxy share an origin, and so share storage.
const TOKEN_KEY = `devui.token:${baseUrl.pathname}`;
const VISITOR_KEY = "devui.visitor";

export const getToken = (): string | null => localStorage.getItem(TOKEN_KEY);
export const saveToken = (token: string): void => localStorage.setItem(TOKEN_KEY, token);

/** Signs in with the `?token=` of a printed link, and keeps it out of the history and of copied links. */
export function adoptTokenFromUrl(): void {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token === null) return;
  if (token) saveToken(token);
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
}

export function getVisitorId(): string {
  const known = localStorage.getItem(VISITOR_KEY);
  if (known) return known;
  // `crypto.randomUUID` is missing on plain HTTP, where demos are often shared.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  localStorage.setItem(VISITOR_KEY, id);
  return id;
}
