import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A folded section. Its content is not rendered while it is closed. */
export function Disclosure({ summary, defaultOpen = false, className, children }: DisclosureProps) {
  const [isOpen, setOpen] = useState(defaultOpen);
  return (
    <div className={className}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-6 max-w-full items-center gap-1 rounded text-left font-medium text-faint text-xs hover:text-fg"
      >
        <ChevronRight className={clsx("transition-transform", isOpen && "rotate-90")} />
        {summary}
      </button>
      {isOpen && <div className="mt-1">{children}</div>}
    </div>
  );
}
