import type { Catalog } from "../catalog/catalog.ts";
import { PROXY_ENTITY } from "../protocol/meta.ts";

const connect = async (entity: unknown) => (await import("../worker/in-process.ts")).inProcessChannel(entity);

/** Adds objects under ids made from their names, so that their conversations are found again after a restart. */
export async function addLiveEntities(catalog: Catalog, entities: unknown[]): Promise<void> {
  for (const [index, entity] of entities.entries()) {
    const { name = Object(entity).id } = Object(entity);
    const id = typeof name === "string" && name ? name.replace(/[^\p{L}\p{N}_.-]+/gu, "-") : `entity-${index + 1}`;
    if (catalog.list().entities.some((other) => other.id === id))
      throw new Error(`Two entities have the id "${id}". Rename one.`);
    catalog.addLive(id, () => connect(entity));
    await catalog.describe(id);
  }
}

/** Adds the bare model of proxy mode, if there is a key for it. Its code loads on first use. */
export function addProxy(catalog: Catalog, { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL }: NodeJS.ProcessEnv): boolean {
  if (!apiKey) return false;
  catalog.addLive(PROXY_ENTITY, async () => {
    const { BareModel } = await import("../worker/adapters/bare-model.ts");
    return connect(new BareModel(apiKey, OPENAI_BASE_URL || undefined));
  });
  return true;
}
