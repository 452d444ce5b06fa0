import clsx from "clsx";
import { memo } from "react";
import { isObject, type Json } from "../../server/protocol/json.ts";
import { CodeView, JsonView } from "./code-view.tsx";
import { humanize } from "./humanize.ts";
import { Markdown } from "./markdown/markdown.tsx";

const MAX_DEPTH = 4;
const MAX_VALUES = 300;
const MAX_INLINE_LENGTH = 4000;

interface ReadableValueProps {
  value: Json;
  /** Shows text exactly as it is, as an input or something to approve must be. Otherwise text is markdown. */
  isLiteral?: boolean;
}

/** A value for people who do not read JSON. One that is too large or deep for that stays JSON. */
export const ReadableValue = memo(({ value, isLiteral }: ReadableValueProps) =>
  sizeOf(value, 0) > MAX_VALUES ? <JsonView value={value} /> : <Value value={value} isLiteral={isLiteral} />,
);

function sizeOf(value: Json, depth: number): number {
  if (depth > MAX_DEPTH) return Number.POSITIVE_INFINITY;
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce<number>((sum, child) => sum + sizeOf(child, depth + 1), 1);
}

function Value({ value, isLiteral }: ReadableValueProps) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return String(value);
  if (value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0)) {
    return <span className="text-faint">{value === null ? "None" : "Empty"}</span>;
  }
  if (typeof value === "string") {
    return isLiteral ? <LiteralText text={value} /> : <Markdown text={value} />;
  }
  if (Array.isArray(value)) {
    return (
      <ul className={value.some(isObject) ? "divide-y *:py-2 *:first:pt-0 *:last:pb-0" : "list-disc pl-4"}>
        {Object.entries(value).map(([index, item]) => (
          <li key={index} className="marker:text-faint">
            <Value value={item} isLiteral={isLiteral} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div className="@container">
      <dl className="grid @min-[13rem]:grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-4 @min-[13rem]:gap-y-1.5">
        {Object.entries(value).map(([key, item]) => (
          <div key={key} className="contents">
            <dt title={key} className="wrap-anywhere text-faint">
              {humanize(key)}
            </dt>
            <dd className="@max-[13rem]:mb-1.5 min-w-0">
              <Value value={item} isLiteral={isLiteral} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** A whole pasted document gets a frame that scrolls. */
export function LiteralText({ text, className }: { text: string; className?: string }) {
  if (text.length > MAX_INLINE_LENGTH) return <CodeView text={text} />;
  return <p className={clsx("wrap-anywhere whitespace-pre-wrap", className)}>{text}</p>;
}
