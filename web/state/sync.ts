import type { Query } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Mode } from "../../server/protocol/meta.ts";
import type { LiveMessage, Resource } from "../../server/trace/live.ts";
import { connect } from "../api/socket.ts";
import { updateRun } from "./conversations.ts";
import { queryClient } from "./query-client.ts";

const PAUSE_MS = 100;

/** The resources being fetched again, and whether they have changed once more since that began. */
const refreshing = new Map<Resource, boolean>();

/** One fetch at a time per resource, so that a stream of changes neither floods the server nor starves the view. */
async function refresh(resource: Resource): Promise<void> {
  const isBusy = refreshing.has(resource);
  refreshing.set(resource, true);
  if (isBusy) return;
  const predicate = ({ queryKey, meta }: Query) => [queryKey[0], meta?.alsoOf].flat().includes(resource);
  const filter = { predicate };
  while (refreshing.get(resource)) {
    // A fetch that is already under way is joined, and may miss the change.
    refreshing.set(resource, queryClient.isFetching(filter) > 0);
    await queryClient.invalidateQueries(filter, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  refreshing.delete(resource);
}

function onNews(message: LiveMessage): void {
  if (message.type === "changed") refresh(message.resource);
  if (message.type === "run") {
    updateRun(message.run);
    refresh("conversations");
  }
}

/** Keeps every query in step with the server. */
export function useSync(mode: Mode): void {
  useEffect(
    () =>
      connect(mode, {
        onNews,
        onOpen: () => queryClient.invalidateQueries(),
        // A browser does not say why a socket was refused. A request finds out if the token or the mode has changed.
        onClose: () => Promise.all([refresh("meta"), refresh("entities")]),
      }),
    [mode],
  );
}
