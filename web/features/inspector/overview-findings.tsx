import { TriangleAlert } from "lucide-react";
import { formatNumber } from "../../ui/format.ts";
import type { Remark } from "../debug/use-remarks.ts";
import { Paged } from "./paged.tsx";
import { Section } from "./section.tsx";
import { LIST_ROW } from "./span-link.tsx";

export function Findings({ remarks }: { remarks: Remark[] }) {
  return (
    <Section title="What looks wrong">
      <div className="flex flex-col">
        <Paged items={remarks} size={5}>
          {({ text, count, show }, index) => (
            <button key={index} type="button" className={LIST_ROW} onClick={show}>
              <TriangleAlert className="mt-1.5 self-start text-warning" />
              <span className="wrap-anywhere line-clamp-3 flex-1 py-1.25" title={text}>
                {text}
              </span>
              {count > 1 && <span className="text-muted tabular-nums"> ×{formatNumber(count)}</span>}
            </button>
          )}
        </Paged>
      </div>
    </Section>
  );
}
