import clsx from "clsx";
import { LoaderCircle } from "lucide-react";

export function Spinner({ label = "Loading", className }: { label?: string; className?: string }) {
  return <LoaderCircle role="img" aria-label={label} className={clsx("animate-spin text-faint", className)} />;
}

/** Fills its parent, and fades in late so that a quick load does not flicker. */
export function Loading() {
  return (
    <div className="grid h-full flex-1 place-items-center p-4 transition-opacity delay-300 starting:opacity-0">
      <Spinner className="size-4" />
    </div>
  );
}
