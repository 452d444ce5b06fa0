import type { ReactNode } from "react";
import { Group, Separator, useDefaultLayout } from "react-resizable-panels";

export { Panel as Pane } from "react-resizable-panels";

interface SplitProps {
  /** The sizes are remembered under this name. */
  id: string;
  orientation?: "horizontal" | "vertical";
  /** The ids of the panes that are shown, where that varies. */
  paneIds?: string[];
  /** `Pane`s with ids, and a `SplitHandle` between each two. */
  children: ReactNode;
}

export function Split({ id, orientation, paneIds, children }: SplitProps) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    panelIds: paneIds,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group orientation={orientation} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {children}
    </Group>
  );
}

export function SplitHandle({ label }: { label: string }) {
  return (
    <Separator
      aria-label={label}
      className="z-10 min-h-px min-w-px bg-line outline-none transition-colors focus-visible:bg-accent focus-visible:ring-1 focus-visible:ring-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent"
    />
  );
}
