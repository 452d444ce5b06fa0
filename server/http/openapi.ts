import type { RouteOptions } from "fastify";
import { z } from "zod";
import { VERSION } from "../protocol/version.ts";
import { SHAPES, type ShapeName } from "./responses/shapes.ts";

const json = (schema: object) => ({ "application/json": { schema } });
const reference = (name: ShapeName) => json({ $ref: `#/components/schemas/${name}` });

/** `at` is the schema's place in the document, since a recursive one refers to parts of itself. */
function toJsonSchema(schema: z.ZodType, at: string[]) {
  const pointer = at.map((key) => encodeURIComponent(key.replaceAll("/", "~1"))).join("/");
  const { $schema, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return JSON.parse(JSON.stringify(converted).replaceAll('"$ref":"#', `"$ref":"#/${pointer}`));
}

function operationOf({ schema = {}, config }: RouteOptions, path: string, method: string): object {
  const { body, querystring } = schema as Record<string, z.ZodType | undefined>;
  const { doc, access = "developer" } = config ?? {};
  const query = querystring && toJsonSchema(querystring, []);
  const bodyAt = ["paths", path, method, "requestBody", "content", "application/json", "schema"];
  const canStream = doc?.returns === "Response" && !path.endsWith("/cancel");
  return {
    summary: doc?.summary,
    tags: [path.startsWith("/v1/") ? path.split("/")[2] : "web app"],
    "x-access": access,
    security: access === "public" ? [] : undefined,
    parameters: [
      ...Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => ({
        name,
        in: "path",
        required: true,
        schema: { type: "string" },
      })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
        name,
        in: "query",
        required: query.required?.includes(name) ?? false,
        schema,
      })),
    ],
    requestBody: body && { required: !body.safeParse(undefined).success, content: json(toJsonSchema(body, bodyAt)) },
    responses: {
      200: {
        description: "Success",
        content: doc?.returns && { ...reference(doc.returns), ...(canStream && { "text/event-stream": {} }) },
      },
      default: { description: "A refusal or a failure", content: reference("Error") },
    },
  };
}

/** Every route of the server, described by the schemas that check its requests. */
export function openApiDocument(routes: RouteOptions[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.url.replace(/:(\w+)/g, "{$1}").replace("*", "{path}");
    for (const method of [route.method].flat().map((name) => name.toLowerCase())) {
      if (method !== "head") paths[path] = { ...paths[path], [method]: operationOf(route, path, method) };
    }
  }
  const schemas = Object.entries(SHAPES).map(([name, shape]) => [
    name,
    toJsonSchema(shape, ["components", "schemas", name]),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "agent-devui", version: VERSION },
    servers: [{ url: "." }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas: Object.fromEntries(schemas),
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
