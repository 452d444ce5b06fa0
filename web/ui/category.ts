import { Bot, Box, Circle, type LucideIcon, Route, Sparkles, Workflow, Wrench } from "lucide-react";
import type { Category } from "../../server/trace/row.ts";

export const CATEGORIES: Record<Category, { label: string; icon: LucideIcon }> = {
  agent: { label: "Agent", icon: Bot },
  model: { label: "Model", icon: Sparkles },
  tool: { label: "Tool", icon: Wrench },
  workflow: { label: "Workflow", icon: Workflow },
  executor: { label: "Executor", icon: Box },
  routing: { label: "Routing", icon: Route },
  other: { label: "Other", icon: Circle },
};

/** For inline styles. Classes such as `text-model` and `bg-tool` give the same colours. */
export const categoryColor = (category: Category): string => `var(--color-${category})`;
