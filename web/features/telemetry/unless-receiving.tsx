import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { useTelemetryStatus } from "./queries.ts";

/** Someone who starts the receiver in a folder without entities came for their own app's telemetry. */
export function UnlessReceiving({ children }: { children: ReactNode }) {
  const { data, isPending } = useTelemetryStatus();
  if (isPending) return null;
  return data?.receiver ? <Redirect href="/telemetry" replace /> : children;
}
