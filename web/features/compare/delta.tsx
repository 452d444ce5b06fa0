import clsx from "clsx";

/** A change of less than this share is shown without colour. */
const NOTABLE = 0.1;

interface DeltaProps {
  a?: number;
  b?: number;
  format(value: number): string;
  /** Smaller changes are noise, whatever their share. */
  noise?: number;
  withShare?: boolean;
  className?: string;
}

/** From A to B, for a figure of which less is better. */
export function Delta({ a, b, format, noise = 0, withShare, className }: DeltaProps) {
  if (a === undefined || b === undefined) return <span className={className} />;
  const change = b - a;
  if (change === 0) return <span className={clsx("text-faint", className)}>same</span>;
  const share = Math.abs(change) / a;
  const isNotable = share >= NOTABLE && Math.abs(change) > noise;
  return (
    <span className={clsx(isNotable ? (change > 0 ? "text-warning" : "text-success") : "text-faint", className)}>
      {change > 0 ? "+" : "−"}
      {format(Math.abs(change))}
      {withShare && a > 0 && (share < 9 ? ` (${Math.round(share * 100)}%)` : ` (${Math.round(b / a)}×)`)}
    </span>
  );
}
