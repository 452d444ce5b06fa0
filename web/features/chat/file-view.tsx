import { FileText } from "lucide-react";
import { memo } from "react";
import type { FilePart } from "../../../server/protocol/message.ts";
import { ExternalLink } from "../../ui/external-link.tsx";
import { formatBytes } from "../../ui/format.ts";

const CHIP = "flex w-fit max-w-full items-center gap-2 rounded-lg border bg-raised px-2.5 py-1.5 text-sm";

/** A file is shown from its own bytes or offered as a link; nothing is fetched. */
export const FileView = memo(({ file: { mediaType, data, url, filename } }: { file: FilePart }) => {
  const name = filename ?? mediaType;
  if (data === undefined) {
    return (
      <div className={CHIP}>
        <FileText className="text-faint" />
        <ExternalLink href={url}>{name}</ExternalLink>
      </div>
    );
  }
  if (/^image\/(png|jpeg|gif|webp|avif)$/.test(mediaType)) {
    const src = `data:${mediaType};base64,${data}`;
    return <img src={src} alt={name} className="max-h-64 w-fit max-w-full rounded-lg border object-contain" />;
  }
  return (
    <a href={`data:application/octet-stream;base64,${data}`} download={filename ?? "file"} className={CHIP}>
      <FileText className="text-faint" />
      <span className="truncate">{name}</span>
      <span className="shrink-0 text-faint text-xs">{formatBytes(Math.floor((data.length * 3) / 4))}</span>
    </a>
  );
});
