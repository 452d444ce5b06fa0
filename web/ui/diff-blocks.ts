import { type ChangeObject, diffArrays, diffLines } from "diff";

/** Past this many edits a text counts as rewritten, so two unrelated texts cannot freeze the page. */
const MAX_EDITS = 600;
/** With less in common than this, marking single words is harder to read than the two whole texts. */
const MIN_SHARED = 0.3;
/** A word, or one character of anything else, including scripts that are written without spaces. */
const WORD = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}_]+|./gsu;

export interface Piece {
  text: string;
  /** Not on the other side. */
  isMarked: boolean;
}

/** Whole lines. `same` blocks alternate with changes, and a change has its `removed` block first. */
export interface DiffBlock {
  kind: "same" | "removed" | "added";
  pieces: Piece[];
}

const whole = (kind: DiffBlock["kind"], text: string): DiffBlock[] =>
  text ? [{ kind, pieces: [{ text, isMarked: false }] }] : [];

export function diffBlocks(before: string, after: string): DiffBlock[] {
  const changes = diffLines(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return [...whole("removed", before), ...whole("added", after)];
  return changes.flatMap(({ value, added, removed }, index) => {
    if (removed && changes[index + 1]?.added) return replacement(value, changes[index + 1].value);
    if (added && changes[index - 1]?.removed) return [];
    return whole(added ? "added" : removed ? "removed" : "same", value);
  });
}

function replacement(before: string, after: string): DiffBlock[] {
  const words: ChangeObject<string[]>[] =
    diffArrays<string>(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS }) ?? [];
  const shared = words.reduce((sum, word) => sum + (word.added || word.removed ? 0 : word.value.join("").length), 0);
  if (shared < MIN_SHARED * Math.min(before.length, after.length))
    return [...whole("removed", before), ...whole("added", after)];
  return (["removed", "added"] as const).map((kind) => ({
    kind,
    pieces: words
      .filter((word) => word[kind] || !(word.added || word.removed))
      .map((word, at, all) => {
        const text = word.value.join("");
        // A space between two changed words belongs to the change.
        return { text, isMarked: word[kind] || (text === " " && Boolean(all[at - 1]?.[kind] && all[at + 1]?.[kind])) };
      }),
  }));
}
