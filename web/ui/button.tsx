import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Tooltip } from "./tooltip.tsx";

const VARIANTS = {
  primary: "bg-accent-solid text-white enabled:hover:brightness-110 focus-visible:outline-offset-2",
  secondary: "border border-line-strong bg-raised shadow-card not-disabled:hover:bg-hover",
  ghost: "text-muted not-disabled:hover:bg-active not-disabled:hover:text-fg aria-pressed:text-accent",
};
const BASE = "inline-flex shrink-0 items-center justify-center rounded-md transition-colors disabled:opacity-50";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  size?: "sm" | "md";
  icon?: LucideIcon;
}

/** The look of a button, for links too. */
export const buttonClass = (variant: ButtonProps["variant"] = "secondary", size: ButtonProps["size"] = "md") =>
  clsx(
    BASE,
    VARIANTS[variant],
    "gap-1.5 whitespace-nowrap font-medium",
    size === "sm" ? "h-6 px-2 text-xs pointer-coarse:h-8" : "h-7.5 px-3 text-sm pointer-coarse:h-10",
  );

export function Button({ variant, size, icon: Icon, className, children, ...props }: ButtonProps) {
  return (
    <button type="button" className={clsx(buttonClass(variant, size), className)} {...props}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ButtonProps & { icon: LucideIcon; label: string };

/** `label` is both its accessible name and its tooltip. */
export function IconButton({ variant = "ghost", size, icon: Icon, label, className, ...props }: IconButtonProps) {
  const box = size === "sm" ? "size-6 pointer-coarse:size-8" : "size-7 pointer-coarse:size-10";
  return (
    <Tooltip content={label}>
      <button type="button" aria-label={label} className={clsx(BASE, VARIANTS[variant], box, className)} {...props}>
        <Icon className={size === "sm" ? undefined : "size-4"} />
      </button>
    </Tooltip>
  );
}
