import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps) {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center p-6 text-center">
      <div className="mb-3 grid size-9 shrink-0 place-items-center rounded-lg border bg-raised text-faint shadow-card">
        <Icon className="size-4.5" />
      </div>
      <h2 className="wrap-anywhere font-medium text-base">{title}</h2>
      {children && <div className="wrap-anywhere mt-1 max-w-sm text-balance text-muted">{children}</div>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}
