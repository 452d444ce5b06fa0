import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { request } from "../../api/client.ts";
import { IconButton } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { TraceActionProps } from "../debug/trace-actions.tsx";

const FORMS = [
  { label: "OTLP/JSON with content", query: {}, suffix: ".json" },
  { label: "OTLP/JSON without content", query: { content: false }, suffix: "-no-content.json" },
  { label: "JSON Lines with content and logs", query: { logs: true }, suffix: ".jsonl" },
];

export function ExportMenu({ trace: { traceId, totals } }: TraceActionProps) {
  const download = useMutation({
    async mutationFn({ query, suffix }: (typeof FORMS)[number]) {
      const response = await request(`/api/traces/${traceId}/otlp`, { query });
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: `trace-${traceId}${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  });
  if (!traceId || totals.spanCount === 0) return null;
  return (
    <>
      <Menu trigger={<IconButton size="sm" icon={Download} label="Export the trace" />}>
        {FORMS.map((form) => (
          <MenuItem key={form.label} onSelect={() => download.mutate(form)}>
            {form.label}
          </MenuItem>
        ))}
      </Menu>
      {download.error && (
        <Dialog title="The trace was not exported" onClose={download.reset}>
          <Notice tone="danger">{download.error.message}</Notice>
        </Dialog>
      )}
    </>
  );
}
