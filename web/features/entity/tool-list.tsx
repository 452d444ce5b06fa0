import { useQuery } from "@tanstack/react-query";
import { Plug, Wrench } from "lucide-react";
import { useState } from "react";
import type { EntityDetail, ToolInfo } from "../../../server/protocol/entity.ts";
import type { Json } from "../../../server/protocol/json.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { addRun } from "../../state/conversations.ts";
import { setParams } from "../../state/url.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { JsonView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Notice } from "../../ui/notice.tsx";
import { LazySchemaForm } from "../forms/lazy-schema-form.tsx";
import { ToolRun } from "./tool-run.tsx";

const entityApi = (id: string) => `/api/entities/${encodeURIComponent(id)}`;

/** An entity's tools. Those of MCP servers are listed on request, since that starts the servers. */
export function ToolList({ entity: { id, info, codeVersion } }: { entity: EntityDetail }) {
  const connected = useQuery({
    queryKey: ["tools", id, codeVersion],
    queryFn: () => api.get<{ tools: ToolInfo[] }>(`${entityApi(id)}/tools`),
    enabled: false,
    retry: false,
  });
  const tools = connected.data?.tools ?? info?.tools ?? [];
  return (
    <ul className="divide-y rounded-lg border">
      {tools.map((tool) => (
        <Tool key={tool.name} entityId={id} {...tool} />
      ))}
      {info?.toolSources && !connected.data && (
        <li className="flex flex-col gap-2 px-3 py-2.5">
          <div className="flex items-center gap-2">
            <Plug className="shrink-0 text-tool" />
            <span className="wrap-anywhere flex-1 font-medium font-mono text-xs">{info.toolSources.join(", ")}</span>
            <Button disabled={connected.isFetching} onClick={() => connected.refetch()}>
              {connected.isFetching ? "Connecting…" : "Connect and list tools"}
            </Button>
          </div>
          {connected.error && <Notice tone="danger">{connected.error.message}</Notice>}
        </li>
      )}
    </ul>
  );
}

function Tool({ entityId, name, description, parameters, needsApproval }: ToolInfo & { entityId: string }) {
  const [run, setRun] = useState<Run>();
  async function start(value: Json) {
    const started = await api.post<Run>(`${entityApi(entityId)}/tool-runs`, { name, arguments: value });
    addRun(started);
    setRun(started);
    // The debug panel shows the open conversation's trace.
    setParams({ conversation: started.conversationId, run: undefined });
  }

  return (
    <li aria-label={name} className="px-3 pt-2.5 pb-1.5">
      <h3 className="flex items-center gap-2">
        <Wrench className="text-tool" />
        <span className="wrap-anywhere font-medium font-mono text-xs">{name}</span>
        {needsApproval && <Badge tone="warning">Needs approval</Badge>}
      </h3>
      {description && <p className="mt-1 pl-5.5 text-muted">{description}</p>}
      <Disclosure summary="Parameters" className="pl-4.5">
        <JsonView value={parameters} />
      </Disclosure>
      <Disclosure summary="Run it alone" className="pl-4.5">
        <div className="flex flex-col gap-3 pt-1 pb-2 pl-1">
          <LazySchemaForm
            schema={parameters}
            label="Arguments"
            submitLabel={needsApproval ? "Approve and run" : "Run tool"}
            onSubmit={start}
          />
          {run && <ToolRun key={run.id} run={run} />}
        </div>
      </Disclosure>
    </li>
  );
}
