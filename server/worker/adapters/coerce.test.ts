import { expect, it } from "vitest";
import { z } from "zod";
import { jsonSchemaOf } from "../../runtime/schema.ts";
import { coerce } from "./coerce.ts";

const topic = z.object({ topic: z.string(), depth: z.number().optional() });

it.each([
  ["0", z.string(), "0"],
  ["0", z.number(), 0],
  ["true", z.boolean(), true],
  ['{"input":"hi"}', z.string(), "hi"],
  ['{"name":"Ada"}', z.string(), '{"name":"Ada"}'],
  [{ name: "Ada" }, z.string(), "Ada"],
  ['{"n":"3"}', z.number(), 3],
  ['{"topic":"tides"}', topic, { topic: "tides" }],
  [{ response: { topic: "tides" } }, topic, { topic: "tides" }],
  ["tides", topic, { topic: "tides" }],
  ["[1]", z.array(z.number()), [1]],
  ["many", z.number(), "many"],
])("shapes %o for its schema", (value, schema, expected) => {
  expect(coerce(value, jsonSchemaOf(schema))).toEqual(expected);
});
