import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { memo } from "react";
import type { GraphNode } from "../../../server/trace/graph/shape.ts";
import type { NodeState, NodeStatus } from "../../../server/trace/graph/state.ts";
import { CATEGORIES, categoryColor } from "../../ui/category.ts";
import { formatDuration, formatNumber } from "../../ui/format.ts";
import { CARD_HEIGHT, type Item, isAgent } from "./layout.ts";
import { NODE_LOOKS } from "./looks.ts";
import { type Scene, useScene } from "./scene.ts";

type NodeItem = Extract<Item, { node: GraphNode }>;

/** More than a card can show. */
const TEXT_LENGTH = 60;
const MARKUP = /\*\*|`|^#+ /gm;

function factsOf({ status, visits, durationMs, awaited = [] }: NodeState): string {
  const last = visits.at(-1);
  const count = visits.length > 1 && `${formatNumber(visits.length)}×`;
  const facts: Partial<Record<NodeStatus, string>> = {
    completed: durationMs === undefined ? undefined : formatDuration(durationMs),
    failed: last?.error?.type ?? last?.row?.error,
    asking: "Awaits answer",
    gathering: `Awaits ${awaited.length === 1 ? awaited[0] : `${awaited.length} sources`}`,
  };
  return [count, facts[status] ?? NODE_LOOKS[status].label].filter(Boolean).join(" · ");
}

export function ExecutorCard({ item }: { item: NodeItem }) {
  const { state, hasRun, selected, tabStop, choose, toggle } = useScene();
  const { node, key } = item;
  const own = state.nodes.get(key) as NodeState;
  const last = own.visits.at(-1);
  const isStreaming = own.status === "running";
  const excerpt = isStreaming ? last?.text?.slice(-TEXT_LENGTH) : last?.text?.slice(0, TEXT_LENGTH);
  const text = excerpt?.replace(MARKUP, "");
  const { input_type, type } = node.executor;
  const kind = node.child ? "Sub-workflow" : isAgent(node) ? "Agent" : (input_type ?? type.replace("FunctionE", "E"));
  return (
    <Card
      item={item}
      status={hasRun ? own.status : undefined}
      facts={hasRun ? factsOf(own) : kind}
      text={text}
      isEarlier={state.step !== undefined && last !== undefined && last.step < state.step && own.status === "completed"}
      isSelected={selected.has(key)}
      isTabStop={tabStop === key}
      choose={choose}
      toggle={toggle}
    />
  );
}

interface CardProps extends Pick<Scene, "choose" | "toggle"> {
  item: NodeItem;
  status?: NodeStatus;
  facts: string;
  text?: string;
  /** It ran before the superstep that is shown. */
  isEarlier: boolean;
  isSelected: boolean;
  isTabStop: boolean;
}

/** Its props are plain values, so that only the cards which changed are drawn again. */
const Card = memo(({ item, status, facts, text, isEarlier, isSelected, isTabStop, choose, toggle }: CardProps) => {
  const { node, isOpen, key } = item;
  const { id, description } = node.executor;
  const category = node.child ? "workflow" : isAgent(node) ? "agent" : "executor";
  const KindIcon = CATEGORIES[category].icon;
  const { icon: StatusIcon, tone, frame, label } = NODE_LOOKS[status ?? "idle"];
  const isQuiet = status === "idle" || isEarlier;
  const ToggleIcon = isOpen ? ChevronsDownUp : ChevronsUpDown;
  // Streaming text shows its end.
  const words = (
    <span
      className={clsx(
        "flex text-2xs",
        text ? "text-muted" : "text-faint italic",
        status === "running" && text && "justify-end overflow-hidden",
      )}
    >
      <span className={status === "running" && text ? "grow whitespace-nowrap" : "truncate"}>
        {text ?? description}
      </span>
    </span>
  );
  return (
    <div
      className={clsx(
        "relative size-full rounded-lg border",
        frame,
        isOpen ? "bg-workflow/4" : isQuiet ? "bg-sunken" : "bg-raised shadow-card",
        status === "idle" && "border-dashed",
        isSelected && "outline-2 outline-accent outline-offset-2",
      )}
    >
      {node.isStart && (
        <span className="absolute -top-2.5 left-2 rounded border bg-raised px-1 font-medium text-[9px]/3 text-faint uppercase tracking-wide">
          Start
        </span>
      )}
      <button
        type="button"
        data-key={key}
        tabIndex={isTabStop ? 0 : -1}
        aria-label={[key, status && label, facts !== label && facts].filter(Boolean).join(", ")}
        aria-pressed={isSelected}
        title={[id, description].filter(Boolean).join("\n")}
        onClick={() => choose(item)}
        style={{ height: isOpen ? CARD_HEIGHT : "100%" }}
        className={clsx(
          "pointer-events-auto flex w-full flex-col justify-center rounded-[7px] px-2.5 text-left hover:bg-hover/60",
          node.child && "pr-8.5",
        )}
      >
        <span className="flex items-center gap-1.5">
          <KindIcon style={{ color: categoryColor(category) }} className={clsx(isQuiet && "opacity-60")} />
          <span
            className={clsx("min-w-0 truncate font-medium text-sm/4.5", !isOpen && "grow", isQuiet && "text-faint")}
          >
            {id}
          </span>
          {status && status !== "idle" && <StatusIcon className={tone} />}
        </span>
        {text && status === "running" && !isAgent(node) ? (
          words
        ) : (
          <span className={clsx("truncate text-2xs tabular-nums", status === "failed" ? "text-danger" : "text-faint")}>
            {facts}
          </span>
        )}
        {isAgent(node) && <span className="h-4">{words}</span>}
      </button>
      {node.child && (
        <button
          type="button"
          tabIndex={isTabStop ? 0 : -1}
          aria-label={`Steps of ${key}`}
          aria-expanded={isOpen}
          title={isOpen ? "Close the sub-workflow" : "Open the sub-workflow"}
          onClick={() => toggle(key)}
          className="pointer-events-auto absolute top-2.25 right-1.5 grid size-6 place-items-center rounded-md text-muted hover:bg-active"
        >
          <ToggleIcon />
        </button>
      )}
    </div>
  );
});
