import fc from "fast-check";
import type { Category, SpanRow } from "../trace/row.ts";

/** A row whose name is its id. An id such as `a/b` is a child of `a`. */
export function row(id: string, startMs: number, endMs: number | undefined, rest: Partial<SpanRow> = {}): SpanRow {
  const parentId = id.includes("/") ? id.slice(0, id.lastIndexOf("/")) : undefined;
  return { id, parentId, name: id, category: "other", startMs, endMs, ...rest };
}

const CATEGORIES: Category[] = ["agent", "model", "tool", "executor", "routing", "other"];

/** Untidy traces on whole milliseconds below 100: any parents and links, children that overrun, spans left open. */
export const anyRows: fc.Arbitrary<SpanRow[]> = fc
  .array(
    fc.record({
      parent: fc.nat(12),
      link: fc.nat(30),
      startMs: fc.nat(60),
      lengthMs: fc.option(fc.integer({ min: -2, max: 39 }), { nil: undefined, freq: 12 }),
      category: fc.constantFrom(...CATEGORIES),
      tag: fc.constantFrom("", "", "", "", "devui.waiting", "devui.paused"),
    }),
    { minLength: 1, maxLength: 25 },
  )
  .map((spans) =>
    spans.map(({ parent, link, startMs, lengthMs, category, tag }, index) =>
      row(`s${index}`, startMs, lengthMs === undefined ? undefined : startMs + lengthMs, {
        parentId: `s${parent}`,
        category,
        links: [{ traceId: "t", spanId: `s${link}` }],
        tags: tag ? { [tag]: true } : undefined,
      }),
    ),
  );
