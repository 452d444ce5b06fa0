import { isIP } from "node:net";
import type { HttpSettings } from "./services.ts";

const bare = (hostname: string): string => hostname.replace(/^\[|\]$/g, "").toLowerCase();

export function isLoopback(hostname: string): boolean {
  const name = bare(hostname);
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

const isListed = ({ host, hostname }: URL, { allowedHosts }: HttpSettings): boolean =>
  allowedHosts.some((allowed) => [host, bare(hostname)].includes(allowed.toLowerCase()));

/** A name that is not ours may be an attacker's, rebound to this machine. An address cannot be rebound. */
export function isAllowedHost(header: string | undefined, settings: HttpSettings): boolean {
  const url = urlOf(`http://${header ?? ""}`);
  if (!url) return false;
  const name = bare(url.hostname);
  if (isLoopback(name) || name === bare(settings.host) || isListed(url, settings)) return true;
  return !isLoopback(settings.host) && isIP(name) !== 0;
}

/** The port counts: a page on another local port is another site. A proxy may have replaced the Host header. */
export function isOwnOrigin(origin: string, host: string | undefined, settings: HttpSettings): boolean {
  const url = urlOf(origin);
  if (!url) return false;
  if (url.host === urlOf(`${url.protocol}//${host}`)?.host) return true;
  return settings.allowedHosts.some((allowed) => allowed.toLowerCase() === url.host);
}
