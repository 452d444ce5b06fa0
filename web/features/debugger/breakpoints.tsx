import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleDot } from "lucide-react";
import { Popover } from "radix-ui";
import type { Breakpoint, CallKind } from "../../../server/protocol/debug.ts";
import type { EntityDetail } from "../../../server/protocol/entity.ts";
import { PATH_SEPARATOR, type WorkflowDefinition } from "../../../server/protocol/workflow.ts";
import { api } from "../../api/client.ts";
import { queryClient } from "../../state/query-client.ts";
import { Button } from "../../ui/button.tsx";
import { CATEGORIES, categoryColor } from "../../ui/category.ts";
import { Notice } from "../../ui/notice.tsx";

type Place = { kind: CallKind; name?: string };

const ANY: Record<CallKind, string> = { model: "Any model call", tool: "Any tool", executor: "Any executor" };

const keyOf = ({ when, kind, name }: Partial<Breakpoint>): string => JSON.stringify([when, kind, name]);

/** An entity's breakpoints. The server keeps them, so every tab has the same. */
export function useBreakpoints(entityId: string | undefined) {
  const path = `/api/entities/${encodeURIComponent(entityId ?? "")}/breakpoints`;
  const queryKey = ["breakpoints", entityId];
  const { data: all = [] } = useQuery({
    queryKey,
    enabled: entityId !== undefined,
    queryFn: async () => (await api.get<{ breakpoints: Breakpoint[] }>(path)).breakpoints,
  });
  // One at a time, and each on the server's latest list, so that quick clicks lose nothing.
  const save = useMutation({
    scope: { id: path },
    async mutationFn(change: (now: Breakpoint[]) => Breakpoint[]) {
      const breakpoints = change((await api.get<{ breakpoints: Breakpoint[] }>(path)).breakpoints);
      await api.put(path, { breakpoints });
      queryClient.setQueryData(queryKey, breakpoints);
    },
  });
  const has = (point: Breakpoint) => all.some((other) => keyOf(other) === keyOf(point));
  function toggle(point: Breakpoint): void {
    save.mutate((now) => {
      const others = now.filter((other) => keyOf(other) !== keyOf(point));
      return others.length < now.length ? others : [...now, point];
    });
  }
  return { all, has, toggle, clear: () => save.mutate(() => []), error: save.error };
}

const executorsIn = (definition?: WorkflowDefinition, prefix = ""): string[] =>
  Object.values(definition?.executors ?? {}).flatMap(({ id, workflow }) => [
    prefix + id,
    ...executorsIn(workflow, prefix + id + PATH_SEPARATOR),
  ]);

/** What the entity is known to have, and wherever else a breakpoint was set from a span. */
function placesOf({ info }: EntityDetail, breakpoints: Breakpoint[]): Place[] {
  const executors = executorsIn(info?.definition as WorkflowDefinition | undefined);
  const places: Place[] = [
    { kind: "model" },
    { kind: "tool" },
    ...(info?.tools ?? []).map(({ name }): Place => ({ kind: "tool", name })),
    ...(executors.length > 0 ? [undefined, ...executors] : []).map((name): Place => ({ kind: "executor", name })),
    ...breakpoints.flatMap(({ kind, name }) => (kind ? { kind, name } : [])),
  ];
  const unique = [...new Map(places.map((place) => [keyOf(place), place])).values()];
  return Object.keys(ANY).flatMap((kind) => unique.filter((place) => place.kind === kind));
}

export function BreakpointsButton({ entity }: { entity: EntityDetail }) {
  const { all, has, toggle, clear, error } = useBreakpoints(entity.id);
  const box = (label: string, point: Breakpoint) => (
    <input
      type="checkbox"
      aria-label={label}
      checked={has(point)}
      onChange={() => toggle(point)}
      className="m-auto size-3.5 cursor-pointer accent-accent-solid"
    />
  );
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button
          variant="ghost"
          aria-label="Breakpoints"
          title="Breakpoints"
          size="sm"
          className={all.length > 0 ? "bg-warning/10 text-warning" : undefined}
        >
          <CircleDot />
          <span className="@max-xl:hidden">Breakpoints</span>
          {all.length > 0 && all.length}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Breakpoints"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 flex max-h-(--radix-popover-content-available-height) w-80 flex-col gap-2 rounded-lg border bg-raised p-3 shadow-popover outline-none"
        >
          <div className="grid auto-rows-[1.75rem] grid-cols-[minmax(0,1fr)_3rem_3rem] items-center overflow-y-auto">
            <h2 className="font-semibold">Breakpoints</h2>
            <span className="section-title text-center">Before</span>
            <span className="section-title text-center">After</span>
            {placesOf(entity, all).map((place) => {
              const label = place.name ?? ANY[place.kind];
              const Icon = CATEGORIES[place.kind].icon;
              return (
                <div key={keyOf(place)} className="contents">
                  <span className="flex items-center gap-2">
                    <Icon style={{ color: categoryColor(place.kind) }} className={place.name && "invisible"} />
                    <span className={place.name ? "truncate font-mono text-xs" : undefined}>{label}</span>
                  </span>
                  {box(`Before ${label}`, { ...place, when: "before" })}
                  {box(`After ${label}`, { ...place, when: "after" })}
                </div>
              );
            })}
          </div>
          {error && <Notice tone="danger">{error.message}</Notice>}
          <div className="flex items-center justify-between border-t pt-2">
            {/* biome-ignore lint/a11y/noLabelWithoutControl: the box is an input */}
            <label className="flex items-center gap-2">{box("On any error", { when: "error" })} On any error</label>
            <Button size="sm" variant="ghost" disabled={all.length === 0} onClick={clear}>
              Remove all
            </Button>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
