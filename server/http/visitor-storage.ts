import { Refusal } from "../protocol/failure.ts";
import type { App, Services } from "./services.ts";

/** Retention never removes a conversation, so visitors may add nothing to a store that conversations have filled. */
export function limitStorage(app: App, { store, telemetry }: Services): void {
  const isFull = ({ bytes, maxBytes } = store.retention.size) => bytes > maxBytes;
  let hasWarned = false;
  app.addHook("preHandler", async ({ visitor, method, routeOptions }) => {
    if (!visitor || method !== "POST" || routeOptions.url?.endsWith("/cancel") || !isFull()) return;
    await telemetry.inbox.makeRoom();
    if (!isFull()) return;
    if (!hasWarned)
      console.error("The store is full, so visitors are refused. Delete conversations, or raise --max-store-size.");
    hasWarned = true;
    throw new Refusal(
      507,
      "store_full",
      "This demo's storage is full. Delete a conversation, or tell whoever runs it.",
    );
  });
}
