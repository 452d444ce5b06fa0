export interface Share {
  label: string;
  value: number;
  /** A colour token. */
  color: string;
}

const percent = new Intl.NumberFormat("en", { style: "percent" });

/** A whole and its parts, as one bar with a legend. Parts of no size are left out. */
export function ShareBar({ shares, format }: { shares: Share[]; format(value: number): string }) {
  const parts = shares.filter(({ value }) => value > 0);
  const total = parts.reduce((sum, { value }) => sum + value, 0);
  const fill = (color: string) => ({ background: `var(--color-${color})` });
  return (
    <div className="@container flex flex-col gap-2">
      <div className="flex h-2 gap-px overflow-hidden rounded-full">
        {parts.map(({ label, value, color }) => (
          <span key={label} className="min-w-0.5" style={{ ...fill(color), flex: value / total }} />
        ))}
      </div>
      <ul className="grid @md:grid-cols-2 gap-x-6 gap-y-1 text-xs tabular-nums">
        {parts.map(({ label, value, color }) => (
          <li key={label} className="flex items-center gap-1.5">
            <span className="size-2 shrink-0 rounded-xs" style={fill(color)} />
            <span className="flex-1 truncate text-muted">{label}</span> {format(value)}{" "}
            <span className="w-9 text-right text-faint">
              {value / total < 0.005 ? "<1%" : percent.format(value / total)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
