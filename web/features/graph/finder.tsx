import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { allNodes, type GraphNode, type Shape } from "../../../server/trace/graph/shape.ts";
import type { GraphState } from "../../../server/trace/graph/state.ts";
import { IconButton } from "../../ui/button.tsx";
import { formatNumber } from "../../ui/format.ts";
import { MENU, MENU_ITEM } from "../../ui/menu.tsx";
import { NODE_LOOKS } from "./looks.ts";

const LISTED = 50;
const LABEL = "Go to an executor";

interface FinderProps {
  shape: Shape;
  state: GraphState;
  onFind(node: GraphNode): void;
}

export function Finder({ onFind, ...graph }: FinderProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <IconButton size="sm" icon={Search} label={LABEL} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label={LABEL} side="top" sideOffset={4} collisionPadding={8} className={`${MENU} w-64`}>
          <Matches
            {...graph}
            onFind={(node) => {
              setOpen(false);
              onFind(node);
            }}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** A component of its own, so that a closed finder costs nothing. */
function Matches({ shape, state, onFind }: FinderProps) {
  const [text, setText] = useState("");
  const matches = allNodes(shape).filter(({ path }) => path.toLowerCase().includes(text.trim().toLowerCase()));
  return (
    <Command label={LABEL} shouldFilter={false} vimBindings={false} loop>
      <Command.List className="max-h-56 overflow-y-auto">
        {matches.slice(0, LISTED).map((node) => {
          const { icon: Icon, tone } = NODE_LOOKS[state.nodes.get(node.path)?.status ?? "idle"];
          return (
            <Command.Item key={node.path} value={node.path} onSelect={() => onFind(node)} className={MENU_ITEM}>
              <Icon className={tone} />
              <span className="truncate">{node.path}</span>
            </Command.Item>
          );
        })}
      </Command.List>
      <p className="px-2 py-1 text-faint text-xs empty:hidden">
        {matches.length === 0 && "No executor has that in its name."}
        {matches.length > LISTED && `Type to search ${formatNumber(matches.length - LISTED)} more.`}
      </p>
      <Command.Input value={text} onValueChange={setText} placeholder="Executor" className="control mt-1" />
    </Command>
  );
}
