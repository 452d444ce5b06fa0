import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./button.tsx";

interface CopyButtonProps {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
  label?: string;
  className?: string;
}

export function CopyButton({ text, label = "Copy", className }: CopyButtonProps) {
  const [isCopied, setCopied] = useState(false);
  // Pages served over plain HTTP from another host have no clipboard.
  if (!navigator.clipboard) return null;

  async function copy() {
    await navigator.clipboard.writeText(typeof text === "string" ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton
      size="sm"
      icon={isCopied ? Check : Copy}
      label={isCopied ? "Copied" : label}
      className={className}
      onClick={copy}
    />
  );
}
