import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

export const MENU = "z-50 rounded-lg border bg-raised p-1 shadow-popover outline-none";
export const MENU_ITEM =
  "flex min-h-7 cursor-pointer items-center gap-2 rounded-md px-2 outline-none pointer-coarse:min-h-10 aria-selected:bg-active data-highlighted:bg-active aria-disabled:opacity-50";

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }) {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className={`${MENU} max-h-(--radix-dropdown-menu-content-available-height) min-w-40 max-w-sm overflow-y-auto`}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type MenuItemProps = ComponentProps<typeof Radix.Item> & { icon?: LucideIcon; checked?: boolean };

/** With `checked`, it is one of a set of choices. */
export function MenuItem({ icon: Icon, checked, children, ...props }: MenuItemProps) {
  return (
    <Radix.Item
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
      className={MENU_ITEM}
      {...props}
    >
      {Icon && <Icon className="text-faint" />}
      <span className="min-w-0 flex-1 truncate">{children}</span>
      {checked && <Check />}
    </Radix.Item>
  );
}
