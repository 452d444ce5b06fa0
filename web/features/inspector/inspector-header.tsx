import { X } from "lucide-react";
import type { ReactNode } from "react";
import { select } from "../../state/selection.ts";
import { IconButton } from "../../ui/button.tsx";

export function InspectorHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <div className="flex h-9 shrink-0 items-center gap-0.5 pr-1.5 pl-3">
      <h2 className="flex min-w-0 flex-1 items-center gap-1.5 font-medium">{title}</h2>
      {children}
      <IconButton size="sm" icon={X} label="Back to the overview" onClick={() => select(undefined)} />
    </div>
  );
}
