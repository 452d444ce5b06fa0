import type { ReactNode } from "react";

/** A link to an address that a model or a tool chose. Anything but a web or mail address is inert text. */
export function ExternalLink({ href = "", children }: { href?: string; children: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="text-accent underline underline-offset-2">
      {children}
    </a>
  );
}
