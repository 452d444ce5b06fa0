import { Command } from "cmdk";
import {
  CircleAlert,
  GitCompareArrows,
  History,
  type LucideIcon,
  Monitor,
  Moon,
  PanelLeft,
  Pin,
  ScrollText,
  Search,
  Server,
  Sun,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TraceListing } from "../../../server/trace/history.ts";
import { MAX_QUERY_LENGTH } from "../../../server/trace/search-text.ts";
import { useEntities } from "../../state/entities.ts";
import { type Theme, usePreferences } from "../../state/preferences.ts";
import { entityPath, goTo } from "../../state/url.ts";
import { EntityIcon } from "../../ui/entity-icon.tsx";
import { RunStatusIcon } from "../../ui/run-status.tsx";
import { IndexNotice, useSettled } from "../history/filters.tsx";
import { pathWith, tracePath, useMatch, useTraceList } from "../history/queries.ts";
import { formatMoment, Marked, sourceOf, titleOf } from "../history/trace-row.tsx";
import type { PageLink } from "../rail/rail.tsx";
import { useRailToggle } from "../rail/rail-toggle.ts";
import { useServices } from "../telemetry/queries.ts";

const MAX_TRACES = 5;
/** The rest are found by typing. */
const MAX_PER_GROUP = 30;

interface Action {
  label: string;
  icon: ReactNode;
  hint?: string;
  run(): void;
}

const iconOf = (Icon: LucideIcon) => <Icon className="text-faint" />;

function useActions(links: PageLink[]): Record<string, Action[]> {
  const rail = useRailToggle();
  const link = (label: string, icon: ReactNode, path: string, hint?: string): Action => ({
    label,
    icon,
    hint,
    run: () => goTo(path),
  });
  const theme = (label: string, icon: LucideIcon, value: Theme): Action => ({
    label,
    icon: iconOf(icon),
    run: () => usePreferences.setState({ theme: value }),
  });
  const { entities = [] } = useEntities().data ?? {};
  const services = useServices().data ?? [];
  return {
    "Agents and workflows": entities.map(({ id, name, kind, description }) =>
      link(name, <EntityIcon kind={kind} />, entityPath(id), description),
    ),
    Pages: [
      ...links.map(({ label, icon, path }) => link(label, iconOf(icon), path)),
      link("Compare two traces", iconOf(GitCompareArrows), "/compare"),
      link("Traces with errors", iconOf(CircleAlert), "/traces?errors=1"),
      link("Pinned traces", iconOf(Pin), "/traces?pinned=1"),
    ],
    Services: services.map(({ name }) => link(name, iconOf(Server), pathWith("/traces", { service: name }))),
    View: [
      {
        label: rail.isOpen ? "Hide sidebar" : "Show sidebar",
        icon: iconOf(PanelLeft),
        run: () => rail.setOpen(!rail.isOpen),
      },
      theme("Light theme", Sun, "light"),
      theme("Dark theme", Moon, "dark"),
      theme("System theme", Monitor, "system"),
    ],
  };
}

export function Palette({ links, onClose }: { links: PageLink[]; onClose(): void }) {
  const [text, setText] = useState("");
  const [picked, setPicked] = useState<string>();
  const typed = text.trim();
  const q = useSettled(typed) || undefined;
  const found = useTraceList({ q }, MAX_TRACES);
  // Enter must never open a trace that was found for earlier words.
  const traces = (q ?? "") === typed && !found.isPlaceholderData ? (found.data?.items ?? []) : [];

  const words = typed.toLowerCase().split(/[\s_-]+/);
  const groups = Object.entries(useActions(links))
    .map(([heading, actions]) => ({
      heading,
      actions: actions
        .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
        .slice(0, MAX_PER_GROUP),
    }))
    .filter(({ actions }) => actions.length > 0);
  const searches: Action[] = [
    {
      label: `Search all traces for “${typed}”`,
      icon: iconOf(History),
      run: () => goTo(pathWith("/traces", { q: typed })),
    },
    {
      label: `Search logs for “${typed}”`,
      icon: iconOf(ScrollText),
      run: () => goTo(pathWith("/logs", { q: typed })),
    },
  ];

  const closing = (run: () => void) => () => {
    onClose();
    run();
  };
  const actionGroup = (heading: string, actions: Action[]) => (
    <Command.Group key={heading} heading={heading}>
      {actions.map(({ label, icon, hint, run }, index) => (
        <Item key={`${label} ${hint}`} value={`${heading} ${index}`} onSelect={closing(run)}>
          {icon}
          <span className="max-w-full shrink-0 truncate">{label}</span>
          <span className="truncate text-faint text-xs">{hint}</span>
        </Item>
      ))}
    </Command.Group>
  );
  const first = groups[0] ? `${groups[0].heading} 0` : (traces[0]?.traceId ?? "Search 0");

  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Command palette"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={picked ?? first}
      onValueChange={(value) => setPicked(value === first ? undefined : value)}
      overlayClassName="fixed inset-0 z-40 bg-black/40"
      contentClassName="fixed inset-x-4 top-[12vh] z-40 mx-auto max-w-2xl overflow-hidden rounded-xl border bg-raised shadow-popover"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-faint" />
        <Command.Input
          value={text}
          onValueChange={(next) => {
            setText(next);
            setPicked(undefined);
          }}
          maxLength={MAX_QUERY_LENGTH}
          placeholder="Go to an agent or a page, or search your traces"
          className="h-12 flex-1 text-base outline-none"
        />
      </div>
      <IndexNotice behind={found.data?.behind} />
      <Command.List className="max-h-[60vh] scroll-py-2 overflow-y-auto p-1.5 **:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:pt-2 **:[[cmdk-group-heading]]:pb-1 **:[[cmdk-group-heading]]:font-medium **:[[cmdk-group-heading]]:text-faint **:[[cmdk-group-heading]]:text-xs">
        {groups.slice(0, typed ? undefined : 1).map(({ heading, actions }) => actionGroup(heading, actions))}
        {traces.length > 0 && (
          <Command.Group heading={typed ? "Traces" : "Latest traces"}>
            {traces.map((trace) => (
              <TraceItem key={trace.traceId} trace={trace} q={q} onOpen={(path) => closing(() => goTo(path))()} />
            ))}
          </Command.Group>
        )}
        {typed
          ? actionGroup("Search", searches)
          : groups.slice(1).map(({ heading, actions }) => actionGroup(heading, actions))}
      </Command.List>
    </Command.Dialog>
  );
}

const Item = (props: { value: string; onSelect(): void; children: ReactNode }) => (
  <Command.Item
    className="flex min-h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-active pointer-coarse:min-h-10"
    {...props}
  />
);

function TraceItem({ trace, q, onOpen }: { trace: TraceListing; q?: string; onOpen(path: string): void }) {
  const match = useMatch(trace, q);
  return (
    <Item value={trace.traceId} onSelect={() => onOpen(tracePath(trace.traceId, match?.spanId))}>
      <RunStatusIcon {...trace} />
      <span className="max-w-1/2 shrink-0 truncate">{titleOf(trace)}</span>
      <span className="flex-1 truncate text-faint text-xs">
        {match ? <Marked excerpt={match.excerpt} /> : sourceOf(trace)}
      </span>
      <span className="shrink-0 text-faint text-xs tabular-nums">{formatMoment(trace.startMs)}</span>
    </Item>
  );
}
