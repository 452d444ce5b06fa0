import type { ReactNode } from "react";

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex min-h-4 items-center justify-between gap-2">
        <h3 className="section-title">{title}</h3>
        {aside && <div className="flex items-center gap-1 text-faint text-xs tabular-nums">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

export const Sections = ({ children }: { children: ReactNode }) => (
  <div className="flex flex-col gap-4 p-3">{children}</div>
);

export const Nothing = ({ children }: { children: ReactNode }) => <p className="text-faint text-xs">{children}</p>;
