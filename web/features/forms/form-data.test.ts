import { describe, expect, test } from "vitest";
import { z } from "zod";
import { formSchemaOf, needsJson, outlineOf, toFormData, toValue } from "./form-data.ts";

const schemaOf = (type) => z.toJSONSchema(type, { io: "input", target: "draft-7" });

describe("what a form says", () => {
  const order = schemaOf(
    z.object({
      item: z.string(),
      gift: z.boolean(),
      tags: z.array(z.string()),
      note: z.string().nullable(),
      address: z.object({ street: z.string(), country: z.string().default("NL"), flat: z.boolean() }).optional(),
    }),
  );

  test("an optional object that was left alone is absent, though it holds a default", () => {
    expect(toValue(order, { item: "tea", address: { country: "NL", flat: false } })).toStrictEqual({
      item: "tea",
      gift: false,
      tags: [],
      note: null,
    });
  });

  test("an optional object that was filled in is complete", () => {
    expect(toValue(order, { address: { street: "Dam 1", country: "NL" } }).address).toStrictEqual({
      street: "Dam 1",
      country: "NL",
      flat: false,
    });
  });

  test("zero, false and an emptied list are values", () => {
    const schema = schemaOf(
      z.object({ n: z.number().optional(), on: z.boolean().default(true), list: z.array(z.string()).default(["a"]) }),
    );
    expect(toValue(schema, { n: 0, on: false, list: [] })).toStrictEqual({ n: 0, on: false, list: [] });
  });
});

describe("what a form cannot draw", () => {
  const shape = z.union([z.object({ radius: z.number() }), z.object({ side: z.number() })]);
  const drawing = schemaOf(z.object({ title: z.string(), shape, size: z.union([z.literal("s"), z.literal("l")]) }));

  test("becomes one JSON field, and comes back as it went in", () => {
    const { properties } = formSchemaOf(drawing, "Input");
    expect(properties.shape).toMatchObject({ type: "string", format: "json" });
    expect(properties.size).toMatchObject({ enum: ["s", "l"] });
    const value = { title: "Sun", shape: { radius: 2 }, size: "l" };
    expect(toValue(drawing, toFormData(drawing, value))).toStrictEqual(value);
  });

  test("is refused by name when it is not JSON", () => {
    expect(() => toValue(drawing, { shape: "{radius" })).toThrow(expect.objectContaining({ param: "shape" }));
  });

  test("starts from an outline", () => {
    expect(needsJson(schemaOf(shape))).toBe(true);
    expect(outlineOf(schemaOf(shape))).toStrictEqual({ radius: 0 });
  });

  test("a recursive schema ends in JSON", () => {
    const tree = z.object({ name: z.string(), children: z.lazy(() => z.array(tree)) });
    expect(formSchemaOf(schemaOf(tree), "Input").properties.children.items).toMatchObject({ format: "json" });
  });
});
