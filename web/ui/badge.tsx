import clsx from "clsx";
import type { ComponentProps } from "react";

const TONES = {
  neutral: "bg-active text-muted",
  accent: "bg-selected text-accent",
  success: "bg-success/10 text-success",
  warning: "bg-warning/10 text-warning",
  danger: "bg-danger/10 text-danger",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }) {
  const shape = "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-2xs";
  return <span className={clsx(shape, TONES[tone], className)} {...props} />;
}
