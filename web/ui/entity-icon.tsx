import clsx from "clsx";
import { FileCode } from "lucide-react";
import type { Entity } from "../../server/protocol/entity.ts";
import { CATEGORIES, categoryColor } from "./category.ts";

export function EntityIcon({ kind, className }: { kind: Entity["kind"]; className?: string }) {
  if (kind === "unknown") return <FileCode className={clsx("text-faint", className)} />;
  const Icon = CATEGORIES[kind].icon;
  return <Icon className={className} style={{ color: categoryColor(kind) }} />;
}
