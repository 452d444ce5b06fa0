import { ChartLine, FlaskConical, History, type LucideIcon, RadioTower, ScrollText } from "lucide-react";
import type { ComponentType } from "react";
import { ExportBadge } from "../features/telemetry/export-badge.tsx";
import { lazyNamed } from "../ui/lazy-named.ts";

interface DeveloperPage {
  path: string;
  /** Rendered in a full-height flex column, and starts with a `PageHeader`. */
  page: ComponentType;
  /** Gives the page a link in the rail. */
  link?: { label: string; icon: LucideIcon; badge?: ComponentType };
}

/** The pages that user mode does not have. */
export const DEVELOPER_PAGES: DeveloperPage[] = [
  { path: "/traces/:traceId", page: lazyNamed(() => import("../features/debug/trace-page.tsx"), "TracePage") },
  {
    path: "/traces",
    page: lazyNamed(() => import("../features/history/history-page.tsx"), "HistoryPage"),
    link: { label: "Traces", icon: History },
  },
  { path: "/compare", page: lazyNamed(() => import("../features/compare/compare-page.tsx"), "ComparePage") },
  {
    path: "/metrics",
    page: lazyNamed(() => import("../features/metrics/metrics-page.tsx"), "MetricsPage"),
    link: { label: "Metrics", icon: ChartLine },
  },
  {
    path: "/logs",
    page: lazyNamed(() => import("../features/logs/logs-page.tsx"), "LogsPage"),
    link: { label: "Logs", icon: ScrollText },
  },
  {
    path: "/playground",
    page: lazyNamed(() => import("../features/playground/playground-page.tsx"), "PlaygroundPage"),
    link: { label: "Playground", icon: FlaskConical },
  },
  {
    path: "/telemetry",
    page: lazyNamed(() => import("../features/telemetry/telemetry-page.tsx"), "TelemetryPage"),
    link: { label: "Telemetry", icon: RadioTower, badge: ExportBadge },
  },
];
