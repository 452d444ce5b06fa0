import { useQuery } from "@tanstack/react-query";
import { ChartLine, ScrollText, Server } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { ServiceSummary } from "../../../server/protocol/telemetry.ts";
import { api } from "../../api/client.ts";
import { buttonClass } from "../../ui/button.tsx";
import { formatAge, formatCount, formatNumber } from "../../ui/format.ts";
import { RunStatusIcon } from "../../ui/run-status.tsx";
import { useNow } from "../../ui/use-now.ts";
import { pathWith, useTraceList } from "../history/queries.ts";
import { RailLink } from "../rail/rail-link.tsx";
import { useOpenTraceId, useServices } from "./queries.ts";

const PAGE_SIZE = 10;

/** The other apps that have sent telemetry, in the rail. The one whose trace is open starts unfolded. */
export function ServiceList({ filter }: { filter: string }) {
  const needle = filter.trim().toLowerCase();
  const services = useServices().data?.filter(({ name }) => name.toLowerCase().includes(needle)) ?? [];
  const [unfolded, setUnfolded] = useState<Record<string, boolean>>({});
  const traceId = useOpenTraceId();
  const owner = useQuery({
    queryKey: ["service-of", traceId],
    queryFn: () => api.get<{ service: string; run?: object }>(`/api/traces/${traceId}/owner`),
    enabled: traceId !== "" && services.length > 0,
  }).data;
  if (services.length === 0) return null;

  return (
    <section className="mb-2">
      <h2 className="section-title px-2 pt-2 pb-1">Services</h2>
      <ul className="flex flex-col gap-px">
        {services.map((service) => {
          const { name } = service;
          const isOpen = Object.hasOwn(unfolded, name)
            ? unfolded[name]
            : services.length === 1 || (!owner?.run && owner?.service === name);
          const setOpen = (open: boolean) => setUnfolded({ ...unfolded, [name]: open });
          return (
            <li key={name}>
              <ServiceButton service={service} isOpen={isOpen} onClick={() => setOpen(!isOpen)} />
              {isOpen && <ServiceTraces service={name} currentId={traceId} onOpen={() => setOpen(true)} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function ServiceButton({ service, isOpen, onClick }: { service: ServiceSummary; isOpen: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      title={`${service.name}: ${formatCount(service.traceCount, "trace")}`}
      onClick={onClick}
      className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left text-muted pointer-coarse:h-10 hover:bg-hover hover:text-fg aria-expanded:text-fg"
    >
      <Server className="text-faint" />
      <span className="flex-1 truncate font-medium">{service.name}</span>
      <span className="text-2xs text-faint tabular-nums">
        {service.traceCount > 0 && formatNumber(service.traceCount)}
      </span>
    </button>
  );
}

function ServiceTraces({ service, currentId, onOpen }: { service: string; currentId: string; onOpen(): void }) {
  const { data: page, hasNextPage } = useTraceList({ service }, PAGE_SIZE);
  const now = useNow(30_000);
  if (!page) return null;
  return (
    <div className="mt-px mb-1 ml-3.5 border-l pl-1">
      {page.items.length === 0 && <OtherSignals service={service} />}
      <ul aria-label={`Traces of ${service}`} className="flex flex-col gap-px" onClickCapture={onOpen}>
        {page.items.map(({ traceId, name, title, startMs, spanCount, status, hadErrors }) => (
          <li key={traceId}>
            <RailLink
              href={`/traces/${traceId}`}
              isCurrent={traceId === currentId}
              title={`${name}: ${formatCount(spanCount, "span")}`}
            >
              <RunStatusIcon status={status} hadErrors={hadErrors} />
              <span className="flex-1 truncate">{title || "Unnamed"}</span>
              <span className="text-2xs text-faint tabular-nums">{formatAge(startMs, now)}</span>
            </RailLink>
          </li>
        ))}
      </ul>
      {hasNextPage && (
        <Link href={pathWith("/traces", { service })} className={`${buttonClass("ghost", "sm")} mt-px`}>
          Show all
        </Link>
      )}
    </div>
  );
}

function OtherSignals({ service }: { service: string }) {
  return (
    <>
      <p className="px-2 py-1 text-faint text-xs">No traces yet</p>
      <RailLink href={pathWith("/logs", { service })} isCurrent={false}>
        <ScrollText className="text-faint" />
        Its logs
      </RailLink>
      <RailLink href={pathWith("/metrics", { service })} isCurrent={false}>
        <ChartLine className="text-faint" />
        Its metrics
      </RailLink>
    </>
  );
}
