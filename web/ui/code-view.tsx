import clsx from "clsx";
import { memo, type ReactNode, useMemo, useState } from "react";
import { tryParse } from "../../server/protocol/json.ts";
import { Button } from "./button.tsx";
import { CopyButton } from "./copy-button.tsx";
import { formatNumber } from "./format.ts";

const CHUNK_LENGTH = 10_000;
/** This many JSON values fill more than a chunk. */
const MAX_VALUES = CHUNK_LENGTH / 2;
const JSON_TOKEN = /("(?:[^"\\\n]|\\.)*")(:)?|-?\d[\d.e+-]*|true|false|null/g;

interface CodeViewProps {
  text: string;
  language?: "json";
  /** Where `text` is only the start, because the whole is costly to make. */
  whole?: () => string;
  /** Replaces the default frame and height limit. */
  className?: string;
}

/** Text of any size. It shows the start, says how much is left, and lays out only what is scrolled to. */
export function CodeView({ text, language, whole, className = "max-h-96 rounded-md border bg-sunken" }: CodeViewProps) {
  const [showsAll, setShowsAll] = useState(false);
  const chunks = useMemo(() => splitIntoChunks(showsAll && whole ? whole() : text), [text, showsAll, whole]);
  return (
    <div className={clsx("group/code relative flex min-w-0 flex-col", className)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <pre tabIndex={0} className="wrap-anywhere overflow-auto whitespace-pre-wrap px-3 py-2 font-mono text-xs/4.5">
        {language === "json" ? highlight(chunks[0]) : chunks[0]}
        {showsAll && <Rest chunks={chunks} />}
      </pre>
      {chunks.length > 1 && !showsAll && (
        <div className="flex items-center justify-between border-t py-1 pr-1 pl-3 text-faint text-xs">
          {whole ? "Much more follows" : `${formatNumber(text.length - chunks[0].length)} more characters`}
          <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
            Show all
          </Button>
        </div>
      )}
      <CopyButton
        text={whole ?? text}
        className="absolute top-1 right-1 bg-sunken opacity-0 focus-visible:opacity-100 group-hover/code:opacity-100"
      />
    </div>
  );
}

export function JsonView({ value, className }: { value: unknown; className?: string }) {
  const texts = useMemo(() => {
    const budget = { values: MAX_VALUES };
    const text = JSON.stringify(startOf(value, budget), null, 2) ?? "undefined";
    return { text, whole: budget.values > 0 ? undefined : () => JSON.stringify(value, null, 2) };
  }, [value]);
  return <CodeView {...texts} language="json" className={className} />;
}

/** A copy of a JSON value that ends where the budget does. */
function startOf(value: unknown, budget: { values: number }): unknown {
  budget.values--;
  if (typeof value !== "object" || value === null) return value;
  const kept: [string, unknown][] = [];
  for (const [key, child] of Object.entries(Array.isArray(value) ? value.slice(0, MAX_VALUES) : value)) {
    if (budget.values <= 0) break;
    kept.push([key, startOf(child, budget)]);
  }
  return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
}

/** Text as text, and anything else as JSON, including text that holds a JSON object or array. */
export function ValueView({ value, className }: { value: unknown; className?: string }) {
  const shown = useMemo(() => {
    // Parsing would round a long integer, such as an id, and show a value that was never there.
    const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value) && !/[:,[]\s*-?\d{16}/.test(value);
    return isJsonText ? (tryParse(value) ?? value) : value;
  }, [value]);
  if (typeof shown === "string") return <CodeView text={shown} className={className} />;
  return <JsonView value={shown} className={className} />;
}

const Rest = memo(({ chunks }: { chunks: string[] }) =>
  chunks.slice(1).map((chunk, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: chunks never move
    <span key={index} className="block [contain-intrinsic-height:auto_3000px] [content-visibility:auto]">
      {chunk}
    </span>
  )),
);

/** Cuts after a line where there is one, and never inside a surrogate pair. */
function splitIntoChunks(text: string): string[] {
  const chunks: string[] = [];
  let rest = text;
  while (rest.length > CHUNK_LENGTH) {
    const head = rest.slice(0, CHUNK_LENGTH).replace(/[\ud800-\udbff]$/, "");
    const lineEnd = head.lastIndexOf("\n") + 1;
    const end = lineEnd > CHUNK_LENGTH / 2 ? lineEnd : head.length;
    chunks.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...chunks, rest];
}

function highlight(json: string): ReactNode[] {
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const { 0: token, 1: quoted, 2: colon, index } of json.matchAll(JSON_TOKEN)) {
    nodes.push(
      json.slice(end, index),
      <span key={index} className={colon ? "text-muted" : quoted ? "text-tool" : "text-model"}>
        {token}
      </span>,
    );
    end = index + token.length;
  }
  return [...nodes, json.slice(end)];
}
