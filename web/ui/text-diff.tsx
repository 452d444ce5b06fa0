import clsx from "clsx";
import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { type DiffBlock, diffBlocks } from "./diff-blocks.ts";
import { formatCount } from "./format.ts";

const CONTEXT_LINES = 2;

// Red is for failures, so what was removed is amber.
const SIDES = {
  removed: { Tag: "del", sign: "−", row: "bg-warning/8", mark: "bg-warning/25" },
  added: { Tag: "ins", sign: "+", row: "bg-success/8", mark: "bg-success/25" },
} as const;

/** Or a last line would count as changed when another is added after it. */
const withLineEnd = (text: string): string => text && `${text}\n`;

interface TextDiffProps {
  before?: string;
  after?: string;
  className?: string;
}

/** The lines that differ, with the changed words marked and long equal stretches folded. */
export function TextDiff({ before = "", after = "", className }: TextDiffProps) {
  const blocks = useMemo(() => diffBlocks(withLineEnd(before), withLineEnd(after)), [before, after]);
  return (
    <div className={clsx("overflow-hidden rounded-md border bg-sunken py-1 font-mono text-xs/4.5", className)}>
      {Object.entries(blocks).map(([key, block], index) =>
        block.kind === "same" ? (
          <Unchanged key={key} block={block} isFirst={index === 0} isLast={index === blocks.length - 1} />
        ) : (
          <Changed key={key} block={block} side={SIDES[block.kind]} />
        ),
      )}
    </div>
  );
}

function Lines({ sign, className, children }: { sign?: string; className?: string; children: ReactNode }) {
  return (
    <div className={clsx("flex pr-3", className)}>
      <span aria-hidden className="w-6 shrink-0 select-none text-center text-muted">
        {sign}
      </span>
      <div className="wrap-anywhere min-w-0 whitespace-pre-wrap">{children}</div>
    </div>
  );
}

function Changed({ block, side }: { block: DiffBlock; side: (typeof SIDES)[keyof typeof SIDES] }) {
  return (
    <Lines sign={side.sign} className={side.row}>
      <side.Tag className="no-underline">
        {Object.entries(block.pieces).map(([key, { text, isMarked }]) => (
          <span key={key} className={clsx(isMarked && ["rounded-xs", side.mark])}>
            {text}
          </span>
        ))}
      </side.Tag>
    </Lines>
  );
}

function Unchanged({ block, isFirst, isLast }: { block: DiffBlock; isFirst: boolean; isLast: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const lines = block.pieces[0].text.split(/(?<=\n)/);
  const from = isFirst ? 0 : CONTEXT_LINES;
  const to = lines.length - (isLast ? 0 : CONTEXT_LINES);
  if (isOpen || to - from < 3) return <Lines className="text-muted">{lines.join("")}</Lines>;
  return (
    <>
      {!isFirst && <Lines className="text-muted">{lines.slice(0, from).join("")}</Lines>}
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="flex h-6 w-full items-center gap-1.5 pl-1.5 font-sans text-faint hover:bg-hover hover:text-fg"
      >
        <UnfoldVertical />
        {formatCount(to - from, "equal line")}
      </button>
      {!isLast && <Lines className="text-muted">{lines.slice(to).join("")}</Lines>}
    </>
  );
}
