import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { Sample } from "../../../server/protocol/entity.ts";
import { api } from "../../api/client.ts";
import { EntityIcon } from "../../ui/entity-icon.tsx";
import { Notice } from "../../ui/notice.tsx";

/** Copies a sample into the folder. The start page then opens it, as the only entity. */
export function SampleGallery() {
  const { data } = useQuery({ queryKey: ["samples"], queryFn: () => api.get<{ samples: Sample[] }>("/api/samples") });
  const add = useMutation({ mutationFn: (id: string) => api.post(`/api/samples/${encodeURIComponent(id)}`) });
  const samples = data?.samples.toSorted((a, b) => a.kind.localeCompare(b.kind)) ?? [];
  return (
    <>
      {add.error && <Notice tone="danger">{add.error.message}</Notice>}
      <ul aria-label="Samples" className="grid gap-2 sm:grid-cols-2">
        {samples.map(({ id, kind, name, description }) => (
          <li key={id} className="min-w-0">
            <button
              type="button"
              disabled={add.isPending}
              onClick={() => add.mutate(id)}
              className="group flex size-full gap-2.5 rounded-lg border bg-raised p-3 text-left shadow-card transition-colors hover:border-line-strong hover:bg-hover"
            >
              <EntityIcon kind={kind} className="mt-0.5 size-4" />
              <span className="flex-1">
                <span className="block font-medium text-fg">{name}</span>
                <span className="line-clamp-2 text-xs">{description}</span>
              </span>
              <Plus className="mt-0.5 text-faint group-hover:text-accent" />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
