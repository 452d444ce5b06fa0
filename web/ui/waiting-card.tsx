import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface WaitingCardProps {
  icon: LucideIcon;
  title: string;
  aside?: string;
  children: ReactNode;
}

/** Something in a run that waits for the user to decide. */
export function WaitingCard({ icon: Icon, title, aside, children }: WaitingCardProps) {
  return (
    <section
      aria-label={title}
      data-waiting
      className="flex flex-col gap-3 rounded-lg border border-warning/40 bg-raised p-3.5 text-sm shadow-card"
    >
      <h3 className="wrap-anywhere flex items-center gap-2 font-semibold">
        <Icon className="size-4 text-warning" />
        {title}
        {aside && <span className="ml-auto font-normal text-faint text-xs">{aside}</span>}
      </h3>
      {children}
    </section>
  );
}
