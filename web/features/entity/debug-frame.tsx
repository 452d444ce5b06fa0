import clsx from "clsx";
import { Maximize2, Minimize2, PanelRight, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { hidePanel, revealPanel, setMaximised, usePanel } from "../../state/panel.ts";
import { Boundary } from "../../ui/boundary.tsx";
import { IconButton } from "../../ui/button.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";

const DebugPanel = lazyNamed(() => import("../debug/debug-panel.tsx"), "DebugPanel");

export function ShowPanelButton() {
  const { isShown } = usePanel();
  return isShown ? null : <IconButton icon={PanelRight} label="Show debug panel" onClick={revealPanel} />;
}

/** Puts the debug panel beside its children. */
export function DebugFrame({ run, children }: { run?: Run; children: ReactNode }) {
  const { isNarrow, isMaximised, isShown } = usePanel();
  const controls = (
    <div className="flex shrink-0">
      {!isNarrow && (
        <IconButton
          icon={isMaximised ? Minimize2 : Maximize2}
          label={isMaximised ? "Restore debug panel" : "Maximise debug panel"}
          onClick={() => setMaximised(!isMaximised)}
        />
      )}
      <IconButton icon={X} label="Hide debug panel" onClick={hidePanel} />
    </div>
  );
  return (
    <Split id="entity" paneIds={isShown ? ["work", "debug"] : ["work"]}>
      <Pane id="work" minSize={isNarrow ? 0 : 320} inert={isMaximised}>
        {children}
      </Pane>
      {isShown && !isMaximised && <SplitHandle label="Resize debug panel" />}
      {isShown && (
        <Pane id="debug" defaultSize="48%" minSize={isNarrow ? 0 : 340}>
          <aside aria-label="Debug panel" className={clsx("bg-canvas", isMaximised ? "fixed inset-0 z-30" : "h-full")}>
            <Boundary name="The debug panel" resetKey={run?.id}>
              <DebugPanel run={run} controls={controls} />
            </Boundary>
          </aside>
        </Pane>
      )}
    </Split>
  );
}
