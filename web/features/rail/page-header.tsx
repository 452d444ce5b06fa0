import { PanelLeft } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton } from "../../ui/button.tsx";
import { useRailToggle } from "./rail-toggle.ts";

/** The top bar of a page. It names the browser's tab too, and brings back a hidden rail. */
export function PageHeader({ title, children }: { title: string; children?: ReactNode }) {
  const rail = useRailToggle();
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b px-2 pointer-coarse:h-13">
      {!rail.isOpen && <IconButton icon={PanelLeft} label="Show sidebar" onClick={() => rail.setOpen(true)} />}
      <h1 className="min-w-0 truncate font-semibold first:pl-2">{title}</h1>
      {children}
    </header>
  );
}
