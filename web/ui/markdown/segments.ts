/** A stretch of markdown that can be rendered without its neighbours. Code needs no parsing at all. */
export interface Segment {
  kind: "prose" | "code";
  text: string;
  /** It was cut from the one before between two items of a list. */
  continuesList?: boolean;
}

/** Past this length, prose ends at the next block or list item. */
const SOFT_LENGTH = 1000;
/** Past this length, it ends at the next line, or inside a longer line. */
export const HARD_LENGTH = 4000;

const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})/;
const CONTINUATION = /^(\s|[-*+] |\d+[.)] )/;
/** A list may number every item 1, and would then start again where it is cut. */
const ITEM = /^([-*+]|(?!1\D)\d+[.)]) /;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;
const TABLE_HEAD = /^\|.*\n\|[-:| ]+\r?\n/gm;

/** Cuts markdown so that appending to it changes only the last segment, and none is costly to parse. */
export function splitMarkdown(markdown: string): Segment[] {
  const segments: Segment[] = [];
  let text = "";
  let fence: { mark: string; isNested: boolean } | undefined;
  let followsBlank = false;
  let continuesList: true | undefined;

  const close = (kind: Segment["kind"], next = "") => {
    if (kind === "code" || text.trim()) segments.push({ kind, text, continuesList });
    continuesList = undefined;
    text = next;
  };

  for (let line of linesOf(markdown)) {
    const [, indent, mark] = FENCE.exec(line) ?? [];
    if (fence) {
      const isEnd = mark?.startsWith(fence.mark) && line.trim() === mark;
      if (isEnd && !fence.isNested) close("code");
      else text += line;
      if (isEnd) fence = undefined;
    } else if (mark) {
      fence = { mark, isNested: indent !== "" };
      if (fence.isNested) text += line;
      else close("prose");
    } else {
      if (text.length > SOFT_LENGTH && followsBlank && !CONTINUATION.test(line)) close("prose");
      else if (text.length > SOFT_LENGTH && ITEM.test(line)) {
        close("prose");
        continuesList = true;
      } else if (text.length > HARD_LENGTH) close("prose", line[0] === "|" ? text.match(TABLE_HEAD)?.at(-1) : "");
      while (line.length > HARD_LENGTH) {
        const head = headOf(line);
        text += head;
        close("prose");
        line = line.slice(head.length);
      }
      text += line;
    }
    followsBlank = line.trim() === "";
  }
  close(fence && !fence.isNested ? "code" : "prose");
  return segments;
}

/** For text that is complete. It stays whole where a cut would show: in a table or paragraph, or before a footnote. */
export function splitFinished(markdown: string): Segment[] {
  const segments = splitMarkdown(markdown);
  const mayBeTorn = segments.some(({ kind, text }) => kind === "prose" && text.length > HARD_LENGTH / 2);
  return mayBeTorn || DEFINITION.test(markdown) ? [{ kind: "prose", text: markdown }] : segments;
}

function* linesOf(text: string): Iterable<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf("\n", start) + 1 || text.length;
    yield text.slice(start, end);
  }
}

/** Ends after a word where there is one, and never inside a surrogate pair. */
function headOf(line: string): string {
  const head = line.slice(0, HARD_LENGTH);
  return head.slice(0, head.lastIndexOf(" ") + 1) || head.replace(/[\ud800-\udbff]$/, "");
}
