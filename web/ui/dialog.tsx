import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

const OVERLAY = "fixed inset-0 z-40 bg-black/40";

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, children }: DialogProps) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY} />
        <Radix.Content
          aria-describedby={undefined}
          className={clsx(
            "fixed inset-x-4 top-[12vh] z-40 mx-auto flex max-h-[76vh] flex-col gap-3 overflow-y-auto rounded-xl border bg-raised p-5 shadow-popover",
            wide ? "max-w-3xl" : "max-w-md",
          )}
        >
          <Radix.Title className="pr-8 font-semibold text-base">{title}</Radix.Title>
          {children}
          <Radix.Close asChild>
            <Button variant="ghost" size="sm" icon={X} aria-label="Close" className="absolute top-4 right-3" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog along the left edge, for navigation on a phone. */
export function Drawer({ title, onClose, children }: DialogProps) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY} />
        <Radix.Content
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => event.preventDefault()}
          className="fixed inset-y-0 left-0 z-40 w-72 shadow-popover outline-none"
        >
          <Radix.Title className="sr-only">{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
