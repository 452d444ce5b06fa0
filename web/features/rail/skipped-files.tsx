import clsx from "clsx";
import type { EntityList } from "../../../server/protocol/entity.ts";

/** Source files that are not entities, and why: the answer to "where is my agent?". */
export function SkippedFiles({ skipped, className }: Pick<EntityList, "skipped"> & { className?: string }) {
  return (
    <ul className={clsx("divide-y rounded-lg border text-muted", className)}>
      {skipped?.map(({ file, reason }) => (
        <li key={file} className="wrap-anywhere px-3 py-2">
          <p className="font-mono text-fg text-xs">{file}</p>
          {reason}
        </li>
      ))}
    </ul>
  );
}
