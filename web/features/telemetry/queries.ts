import { useQuery } from "@tanstack/react-query";
import { useLocationProperty } from "wouter/use-browser-location";
import type { ServiceSummary, TelemetryStatus } from "../../../server/protocol/telemetry.ts";
import { api } from "../../api/client.ts";

/** The store grows with every run and announces nothing of it, so a view of its size asks again by itself. */
export const useTelemetryStatus = (refetchInterval?: number) =>
  useQuery({ queryKey: ["telemetry"], queryFn: () => api.get<TelemetryStatus>("/api/telemetry"), refetchInterval });

/** An app that sends only logs or metrics is listed too, so news of those makes the list stale as well. */
export const useServices = () =>
  useQuery({
    queryKey: ["traces", "services"],
    queryFn: () => api.get<ServiceSummary[]>("/api/services"),
    meta: { alsoOf: ["logs", "metrics"] },
  });

export const useOpenTraceId = (): string =>
  useLocationProperty(() => /\/traces\/(\w+)/.exec(location.pathname)?.[1] ?? "");
