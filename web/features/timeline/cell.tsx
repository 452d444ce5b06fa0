import clsx from "clsx";
import type { ComponentProps } from "react";

/** A figure in a row, or its heading. */
export function Cell({ width, className, ...props }: ComponentProps<"span"> & { width: number }) {
  const look = "shrink-0 truncate pl-1 text-right text-2xs tabular-nums";
  return width > 0 && <span style={{ width }} className={clsx(look, className ?? "text-faint")} {...props} />;
}
