import { useSelection } from "../../state/selection.ts";
import { useRun } from "../../state/use-run.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { useSelectedSpan } from "../debug/selected-span.ts";
import { toolItemsOf } from "../debug/tool-items.ts";
import { CallInspector } from "./call-inspector.tsx";
import { Overview } from "./overview.tsx";
import { SpanInspector } from "./span-inspector.tsx";

/** Whatever is selected, or else the run as a whole. */
export function Inspector({ trace }: { trace: OpenTrace }) {
  const node = useSelectedSpan(trace.tree);
  const { target } = useSelection();
  const callId = !node && target?.kind === "toolCall" ? target.id : undefined;
  const { view } = useRun(callId && trace.run?.id);
  const item = toolItemsOf(view).findLast(({ call }) => call.id === callId);
  return (
    <section aria-label="Inspector" className="h-full">
      {node ? (
        <SpanInspector trace={trace} node={node} />
      ) : item ? (
        <CallInspector item={item} />
      ) : (
        <Overview trace={trace} />
      )}
    </section>
  );
}
