import fc from "fast-check";
import { expect, test } from "vitest";
import { HARD_LENGTH, splitFinished, splitMarkdown } from "./segments.ts";

test("a fence is one segment, whatever it holds, closed or not", () => {
  expect(splitMarkdown("Before\n````md\na\n\n```\nb\n````\nAfter\n~~~\nopen")).toEqual([
    { kind: "prose", text: "Before\n" },
    { kind: "code", text: "a\n\n```\nb\n" },
    { kind: "prose", text: "After\n" },
    { kind: "code", text: "open" },
  ]);
});

test("each piece of a long table has its heading", () => {
  const segments = splitMarkdown(`| a | b |\n|---|---|\n${"| 1 | 2 |\n".repeat(2000)}`);
  expect(segments.length).toBeGreaterThan(3);
  for (const { text } of segments) expect(text).toMatch(/^\| a \| b \|\n\|---\|---\|\n\| 1/);
});

test("a long list is cut between items, unless that would change their numbers", () => {
  const listOf = (markOf) => Array.from({ length: 150 }, (_, i) => `${markOf(i)} item\n   - inner\n`).join("");
  for (const markOf of [() => "-", (i) => `${i + 1}.`]) {
    const [, ...rest] = splitMarkdown(listOf(markOf));
    expect(rest.length).toBeGreaterThan(1);
    for (const segment of rest)
      expect(segment).toMatchObject({ text: expect.stringMatching(/^\S+ item/), continuesList: true });
  }
  expect(splitMarkdown(listOf(() => "1."))).toHaveLength(1);
});

test("finished text is cut only where that does not show", () => {
  const list = "- an item\n".repeat(500);
  expect(splitFinished(list).length).toBeGreaterThan(1);
  expect(splitFinished(`See[^1]\n\n${list}\n[^1]: this`)).toHaveLength(1);
  expect(splitFinished(`| a | b |\n|---|---|\n${"| 1 | 2 |\n".repeat(900)}`)).toHaveLength(1);
});

test("prose loses nothing, stays in small pieces, and keeps its finished pieces as it grows", () => {
  const run = fc.tuple(fc.constantFrom("word ", "x", "😀", "Line.\n", "Block.\n\n", "- item\n"), fc.nat(3000));
  const markdown = fc.array(run, { maxLength: 6 }).map((runs) => runs.map(([text, n]) => text.repeat(n)).join(""));
  const isSound = (start, more) => {
    const segments = splitMarkdown(start + more);
    const visible = (text) => text.replace(/\s/g, "");
    expect(visible(segments.map(({ text }) => text).join(""))).toBe(visible(start + more));
    expect(segments.every(({ text }) => text.length <= 2 * HARD_LENGTH && text.isWellFormed())).toBe(true);
    const finished = splitMarkdown(start).slice(0, -1);
    expect(segments.slice(0, finished.length)).toEqual(finished);
  };
  fc.assert(fc.property(markdown, markdown, isSound), { seed: 1, numRuns: 60 });
});
