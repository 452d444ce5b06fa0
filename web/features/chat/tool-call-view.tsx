import clsx from "clsx";
import { Check, ChevronRight, Wrench } from "lucide-react";
import { use, useState } from "react";
import { explain } from "../../../server/protocol/failure.ts";
import type { ItemOf } from "../../../server/protocol/run-view.ts";
import { Badge } from "../../ui/badge.tsx";
import { ValueView } from "../../ui/code-view.tsx";
import { humanize } from "../../ui/humanize.ts";
import { Notice } from "../../ui/notice.tsx";
import { statusLabel } from "../../ui/run-status.tsx";
import { Spinner } from "../../ui/spinner.tsx";
import { TurnContext } from "./turn-context.ts";

const PREVIEW_LENGTH = 200;

export function ToolCallView({ item }: { item: ItemOf<"tool"> }) {
  const { isDeveloper, target, select } = use(TurnContext);
  const [isOpen, setOpen] = useState(false);
  const { call, result } = item;
  if (!isDeveloper) {
    return (
      <p className="flex items-center gap-2 text-faint text-sm">
        <Wrench />
        {humanize(call.name)}
        {!result?.isError && <Outcome item={item} />}
      </p>
    );
  }

  const isSelected = target?.kind === "toolCall" && target.id === call.id;
  return (
    <div className={clsx("rounded-lg border bg-raised text-sm", isSelected && "border-accent")}>
      <button
        type="button"
        aria-expanded={isOpen}
        aria-current={isSelected}
        onClick={() => {
          setOpen(!isOpen);
          select({ kind: "toolCall", id: call.id });
        }}
        className="flex h-8 w-full items-center gap-2 rounded-lg px-2.5 text-left hover:bg-hover"
      >
        <Wrench className="text-tool" />
        <span className="truncate font-medium font-mono text-xs">{call.name}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-faint text-xs">
          {call.arguments.slice(0, PREVIEW_LENGTH)}
        </span>
        <Outcome item={item} />
        <ChevronRight className={clsx("text-faint transition-transform", isOpen && "rotate-90")} />
      </button>
      {isOpen && (
        <div className="flex flex-col gap-1 border-t p-2.5">
          <h3 className="section-title">Arguments</h3>
          <ValueView value={call.arguments} />
          {result?.error && (
            <Notice tone="danger" title={result.error.type} className="mt-1.5">
              {explain(result.error)}
            </Notice>
          )}
          {result && <h3 className="section-title mt-1.5">{result.isError ? "What the model was told" : "Result"}</h3>}
          {result && <ValueView value={result.output} />}
        </div>
      )}
      {!isOpen && result?.error && (
        <p className="-mt-1 truncate pr-2.5 pb-1.5 pl-8 text-danger text-xs">
          {explain(result.error).slice(0, PREVIEW_LENGTH)}
        </p>
      )}
    </div>
  );
}

function Outcome({ item: { call, result } }: { item: ItemOf<"tool"> }) {
  const { status, stops } = use(TurnContext);
  if (result?.error) return <Badge tone="danger">Failed</Badge>;
  // It was rejected, or a limit was reached.
  if (result?.isError) return <Badge>Not run</Badge>;
  if (result) return <Check role="img" aria-label="Done" className="text-faint" />;
  if (stops?.some(({ toolCallId }) => toolCallId === call.id)) return <Badge>{statusLabel("held")}</Badge>;
  if (status === "running") return <Spinner label="Running" />;
  return <Badge>{status === "paused" ? "Waiting" : "Not finished"}</Badge>;
}
