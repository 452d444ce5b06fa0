import clsx from "clsx";
import { Pin } from "lucide-react";
import { IconButton } from "../../ui/button.tsx";
import { usePin } from "./queries.ts";

export function PinButton({ traceId, pinned, className }: { traceId: string; pinned: boolean; className?: string }) {
  const pin = usePin();
  return (
    <IconButton
      size="sm"
      icon={Pin}
      label={pin.error ? `Not saved: ${pin.error.message}` : "Pin"}
      aria-pressed={pinned}
      onClick={() => pin.mutate({ traceId, pinned: !pinned })}
      className={clsx(pinned ? "*:fill-current" : !pin.error && className, pin.error && "text-danger!")}
    />
  );
}
