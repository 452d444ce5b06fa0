import { ChevronDown, type LucideIcon, Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Source } from "../../../server/trace/history.ts";
import { MAX_QUERY_LENGTH } from "../../../server/trace/search-text.ts";
import { useEntities } from "../../state/entities.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Button } from "../../ui/button.tsx";
import { formatNumber } from "../../ui/format.ts";
import { Spinner } from "../../ui/spinner.tsx";
import { useHotkey } from "../debug/use-hotkey.ts";
import { useServices } from "../telemetry/queries.ts";

const TYPING_MS = 120;
const HOUR_MS = 3_600_000;

const PERIODS = new Map([
  ["15m", { label: "Last 15 minutes", ms: HOUR_MS / 4 }],
  ["1h", { label: "Last hour", ms: HOUR_MS }],
  ["24h", { label: "Last 24 hours", ms: 24 * HOUR_MS }],
  ["7d", { label: "Last 7 days", ms: 7 * 24 * HOUR_MS }],
  ["30d", { label: "Last 30 days", ms: 30 * 24 * HOUR_MS }],
]);

/** The filters of a page, which keeps them in its URL. */
export const FilterBar = ({ children }: { children: ReactNode }) => (
  <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-3 py-2">{children}</div>
);

/** The value, once it has stopped changing. */
export function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

interface SearchBoxProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: SearchBoxProps) {
  const input = useRef<HTMLInputElement>(null);
  useHotkey("/", () => input.current?.focus());
  return (
    <div className="relative min-w-56 flex-1">
      <Search className="absolute inset-y-0 left-2.5 my-auto text-faint" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_QUERY_LENGTH}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="control min-h-7.5 py-0 pl-7.5"
      />
    </div>
  );
}

/** Searches for `?q=`. */
export function ParamSearchBox({ label }: { label: string }) {
  const q = useParam("q") ?? "";
  const [draft, setDraft] = useState({ text: q, over: q });
  const text = draft.over === q ? draft.text : q;
  if (draft.over !== q) setDraft({ text: q, over: q });
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  function onChange(next: string) {
    setDraft({ text: next, over: q });
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setParams({ q: next || undefined }), TYPING_MS);
  }
  return <SearchBox label={label} value={text} onChange={onChange} />;
}

function Select({ label, ...props }: ComponentProps<"select"> & { label: string }) {
  return (
    <div className="relative">
      <select
        aria-label={label}
        className="control field-sizing-content min-h-7.5 w-auto max-w-56 appearance-none truncate py-0 pr-7"
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2 my-auto text-faint" />
    </div>
  );
}

interface ParamSelectProps {
  name: string;
  label: string;
  /** The first stands for no parameter. */
  options: [value: string, label: string][];
}

export function ParamSelect({ name, label, options }: ParamSelectProps) {
  const value = useParam(name) ?? "";
  return (
    <Select label={label} value={value} onChange={(event) => setParams({ [name]: event.target.value || undefined })}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

export function ParamToggle({ name, icon, children }: { name: string; icon: LucideIcon; children: ReactNode }) {
  const isOn = useParam(name) !== undefined;
  return (
    <Button
      icon={icon}
      aria-pressed={isOn}
      onClick={() => setParams({ [name]: isOn ? undefined : "1" })}
      className="px-2.5! font-normal! aria-pressed:border-accent/50 aria-pressed:bg-selected! aria-pressed:text-accent"
    >
      {children}
    </Button>
  );
}

export const useSource = (): Source => ({ entity: useParam("entity"), service: useParam("service") });

export function SourceSelect() {
  const source = useSource();
  const groups = [
    { kind: "entity", label: "Agents and workflows", names: useEntities().data?.entities.map(({ id }) => id) },
    { kind: "service", label: "Services", names: useServices().data?.map(({ name }) => name) },
  ] as const;
  const chosen = Object.entries(source).find(([, name]) => name);
  return (
    <Select
      label="Entity or service"
      value={chosen ? JSON.stringify(Object.fromEntries([chosen])) : "{}"}
      onChange={(event) => setParams({ entity: undefined, service: undefined, ...JSON.parse(event.target.value) })}
    >
      <option value="{}">All sources</option>
      {groups.map(({ kind, label, names = [] }) => {
        // A link may name an entity whose file is gone.
        const shown = [...new Set([...names, source[kind] ?? []].flat())];
        return (
          shown.length > 0 && (
            <optgroup key={kind} label={label}>
              {shown.map((name) => (
                <option key={name} value={JSON.stringify({ [kind]: name })}>
                  {name}
                </option>
              ))}
            </optgroup>
          )
        );
      })}
    </Select>
  );
}

export const PeriodSelect = () => (
  <ParamSelect
    name="period"
    label="Period"
    options={[["", "All time"], ...[...PERIODS].map(([id, { label }]): [string, string] => [id, label])]}
  />
);

export const usePeriodMs = (): number | undefined => PERIODS.get(useParam("period") ?? "")?.ms;

/** Counted back from when the period was chosen, so that rows do not vanish from a list that is being read. */
export function usePeriodStart(): number | undefined {
  const periodMs = usePeriodMs();
  return useMemo(() => periodMs && Date.now() - periodMs, [periodMs]);
}

export function IndexNotice({ behind = 0 }: { behind?: number }) {
  if (behind === 0) return null;
  return (
    <p role="status" className="flex shrink-0 items-center gap-2 border-b bg-sunken px-4 py-1.5 text-muted text-xs">
      <Spinner label="Indexing" />
      Still indexing: about {formatNumber(behind)} of the latest spans and log records are not included yet.
    </p>
  );
}
