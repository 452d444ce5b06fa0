import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { closeDrawer } from "./rail-toggle.ts";

interface RailLinkProps {
  href: string;
  isCurrent: boolean;
  title?: string;
  className?: string;
  children: ReactNode;
}

export function RailLink({ isCurrent, className, ...props }: RailLinkProps) {
  return (
    <Link
      aria-current={isCurrent ? "page" : undefined}
      onClick={closeDrawer}
      className={clsx(
        "flex h-7 items-center gap-2 rounded-md px-2 pointer-coarse:h-10",
        isCurrent ? "bg-active text-fg" : "text-muted hover:bg-hover hover:text-fg",
        className,
      )}
      {...props}
    />
  );
}
