import type { ReactNode } from "react";
import { Boundary } from "../../ui/boundary.tsx";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";
import { useSize } from "../../ui/use-size.ts";

const SIDE_BY_SIDE_WIDTH = 1000;
/** Under a graph there is too little height to share, so less width will do. */
const LOW = { height: 480, width: 760 };

/** A view with its detail below it, or beside it where there is room. */
export function MasterDetail({ detail, children }: { detail: ReactNode; children: ReactNode }) {
  const [measure, { width, height }] = useSize();
  const isWide = width >= (height < LOW.height ? LOW.width : SIDE_BY_SIDE_WIDTH);
  // Panes keep their sizes for as long as they keep their ids.
  const suffix = isWide ? "-wide" : "";
  return (
    <div ref={measure} className="h-full">
      {width > 0 && (
        <Split id={`trace${suffix}`} orientation={isWide ? "horizontal" : "vertical"}>
          <Pane id={`view${suffix}`} defaultSize={isWide ? "66%" : "42%"} minSize={isWide ? 400 : 110}>
            <Boundary name="This view">{children}</Boundary>
          </Pane>
          <SplitHandle label="Resize inspector" />
          <Pane id={`detail${suffix}`} minSize={isWide ? 320 : 100} collapsible>
            <Boundary name="The inspector">{detail}</Boundary>
          </Pane>
        </Split>
      )}
    </div>
  );
}
