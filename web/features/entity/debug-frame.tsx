import clsx from "clsx";
import { Maximize2, Minimize2, PanelRight, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { usePreferences } from "../../state/preferences.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Boundary } from "../../ui/boundary.tsx";
import { IconButton } from "../../ui/button.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";
import { useNarrow } from "../../ui/use-narrow.ts";

const DebugPanel = lazyNamed(() => import("../debug/debug-panel.tsx"), "DebugPanel");

const setMaximised = (isMaximised: boolean) => setParams({ panel: isMaximised ? "full" : undefined });

/** On a phone the panel is either hidden or takes the whole window. */
function usePanel() {
  const isNarrow = useNarrow();
  const isMaximised = useParam("panel") === "full";
  const showsPanel = usePreferences((preferences) => preferences.showsPanel);
  return {
    isNarrow,
    isMaximised,
    isShown: isMaximised || (showsPanel && !isNarrow),
    setShown(isShown: boolean) {
      setMaximised(isShown && isNarrow);
      if (!isNarrow) usePreferences.setState({ showsPanel: isShown });
    },
  };
}

export function ShowPanelButton() {
  const { isShown, setShown } = usePanel();
  return isShown ? null : <IconButton icon={PanelRight} label="Show debug panel" onClick={() => setShown(true)} />;
}

/** Puts the debug panel beside its children. */
export function DebugFrame({ run, children }: { run?: Run; children: ReactNode }) {
  const { isNarrow, isMaximised, isShown, setShown } = usePanel();
  const controls = (
    <div className="flex shrink-0">
      {!isNarrow && (
        <IconButton
          icon={isMaximised ? Minimize2 : Maximize2}
          label={isMaximised ? "Restore debug panel" : "Maximise debug panel"}
          onClick={() => setMaximised(!isMaximised)}
        />
      )}
      <IconButton icon={X} label="Hide debug panel" onClick={() => setShown(false)} />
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
