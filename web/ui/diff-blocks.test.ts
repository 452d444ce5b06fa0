import fc from "fast-check";
import { expect, it } from "vitest";
import { diffBlocks } from "./diff-blocks.ts";

const piecesOf = (blocks, without) => blocks.filter(({ kind }) => kind !== without).flatMap(({ pieces }) => pieces);
const textOf = (pieces) => pieces.map(({ text }) => text).join("");

it("holds both texts exactly", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "bc", " ", "\n", "\r\n", "東", "🎉"), maxLength: 40 });
  const property = fc.property(text, text, (before, after) => {
    const blocks = diffBlocks(before, after);
    expect([textOf(piecesOf(blocks, "added")), textOf(piecesOf(blocks, "removed"))]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 5 });
});

it("marks only the words that changed, also in Japanese", () => {
  const marked = (before, after) => textOf(piecesOf(diffBlocks(before, after), "same").filter((p) => p.isMarked));
  expect(marked("It is sunny in Paris", "It is rainy in Paris")).toBe("sunnyrainy");
  expect(marked("東京の天気は晴れです", "大阪の天気は晴れです")).toBe("東京大阪");
});
