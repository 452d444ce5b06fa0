import type { Catalog } from "../catalog/catalog.ts";

/** Adds objects under ids made from their names, so that their conversations are found again after a restart. */
export async function addLiveEntities(catalog: Catalog, entities: unknown[]): Promise<void> {
  if (entities.length === 0) return;
  const { inProcessChannel } = await import("../worker/in-process.ts");
  for (const [index, entity] of entities.entries()) {
    const name = (entity as { name?: unknown } | undefined)?.name;
    const id = typeof name === "string" && name ? name.replace(/[^\p{L}\p{N}_.-]+/gu, "-") : `entity-${index + 1}`;
    if (catalog.list().entities.some((other) => other.id === id))
      throw new Error(`Two entities have the id "${id}". Rename one.`);
    catalog.addLive(id, () => inProcessChannel(entity));
    await catalog.describe(id);
  }
}
