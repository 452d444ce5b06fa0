import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import type { ComponentProps } from "react";

export const Tabs = Radix.Root;

export function TabList({ className, ...props }: ComponentProps<typeof Radix.List>) {
  return <Radix.List className={clsx("flex shrink-0 items-center gap-0.5", className)} {...props} />;
}

export function Tab({ count, children, ...props }: ComponentProps<typeof Radix.Trigger> & { count?: number }) {
  return (
    <Radix.Trigger
      className="flex h-6.5 items-center gap-1.5 whitespace-nowrap rounded-md px-2 font-medium text-faint text-xs hover:text-fg aria-selected:bg-active aria-selected:text-fg"
      {...props}
    >
      {children}
      {count !== undefined && <span className="font-normal text-faint tabular-nums">{count}</span>}
    </Radix.Trigger>
  );
}

export function TabPanel({ className, ...props }: ComponentProps<typeof Radix.Content>) {
  return <Radix.Content className={clsx("min-h-0 flex-1 outline-none", className)} {...props} />;
}
