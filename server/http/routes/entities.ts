import { z } from "zod";
import { loadRefusal } from "../../catalog/catalog.ts";
import type { EntityDetail } from "../../protocol/entity.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { WorkflowDefinition } from "../../protocol/workflow.ts";
import { toList, toSeconds } from "../responses/list.ts";
import type { Entity, Model } from "../responses/shapes.ts";
import { type App, forVisitors, type Services } from "../services.ts";
import { lensOf } from "../visitor.ts";
import { FRAMEWORK } from "./meta.ts";

const params = z.object({ id: z.string() });
const NO_DEPLOYMENT = "This DevUI does not deploy to Azure. Run the entity in a Node app of your own.";

function present({ id, kind, name, description, path, status, info }: EntityDetail, isVisitor: boolean): Entity {
  const definition = info?.definition as WorkflowDefinition | undefined;
  const inputSchema = info?.inputSchema ?? (info?.kind === "workflow" ? { type: "string" } : null);
  return {
    id,
    type: kind,
    name,
    description: description ?? null,
    framework: info?.framework ?? FRAMEWORK,
    source: isVisitor ? null : path ? "directory" : "in_memory",
    tools: info?.tools?.map((tool) => tool.name) ?? [],
    metadata: { path, lazy_loaded: status === "ready" },
    required_env_vars: null,
    deployment_supported: false,
    deployment_reason: NO_DEPLOYMENT,
    instructions: info?.instructions ?? null,
    model: info?.model ?? null,
    chat_client_type: info?.model?.split("/")[0] ?? null,
    context_provider: null,
    middleware: info?.middleware ?? null,
    executors: definition ? Object.keys(definition.executors) : null,
    start_executor_id: definition?.start_executor_id ?? null,
    input_schema: inputSchema,
    input_type_name: inputSchema && String(inputSchema.title ?? inputSchema.type ?? "any"),
    workflow_dump: definition ?? null,
  };
}

export function entityRoutes(app: App, { catalog }: Services): void {
  const created = toSeconds(Date.now());
  const toModel = ({ id }: { id: string }): Model => ({ id, object: "model", created, owned_by: "agent-devui" });
  const show = (entity: EntityDetail, request: { visitor?: string }) =>
    present(lensOf(request).entity(entity), request.visitor !== undefined);

  app.get("/v1/entities", { config: forVisitors("List entities without loading them", "EntityList") }, (request) => ({
    entities: catalog.list().entities.map(({ id }) => show(catalog.peek(id), request)),
  }));

  app.get(
    "/v1/entities/:id/info",
    { config: forVisitors("Load an entity and describe it", "Entity"), schema: { params } },
    async (request) => {
      const entity = await catalog.describe(request.params.id);
      if (entity.error) throw loadRefusal(entity);
      return show(entity, request);
    },
  );

  app.post(
    "/v1/entities/:id/reload",
    { config: { doc: { summary: "Load an entity's files again" } }, schema: { params } },
    ({ params: { id } }) => {
      if (!catalog.peek(id).path) {
        throw new Refusal(400, "not_reloadable", `"${id}" was passed to serve() as an object. Restart to change it.`);
      }
      catalog.reload(id);
      return { success: true, message: `"${id}" is being loaded again.` };
    },
  );

  app.get("/v1/models", { config: forVisitors("List entities as models", "ModelList") }, () =>
    toList(catalog.list().entities.map(toModel)),
  );

  app.get(
    "/v1/models/:id",
    { config: forVisitors("Get an entity as a model", "Model"), schema: { params } },
    ({ params }) => toModel(catalog.peek(params.id)),
  );

  const unavailable = [
    ["POST", "/v1/entities/:id/deploy"],
    ["POST", "/v1/deployments"],
    ["GET", "/v1/deployments"],
    ["GET", "/v1/deployments/:id"],
    ["DELETE", "/v1/deployments/:id"],
  ] as const;
  for (const [method, url] of unavailable) {
    const handler = () => {
      throw new Refusal(501, "deployment_unavailable", NO_DEPLOYMENT);
    };
    app.route({ method, url, config: { doc: { summary: "Not available" } }, handler });
  }
}
