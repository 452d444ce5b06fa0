import { X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { IconButton } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useImport, useImports } from "./import-files.ts";

const SUCCESS_SHOWN_MS = 6000;
const dismiss = () => useImports.setState({ outcomes: [] });

/** Imports files that are dropped anywhere but on something that takes them itself, such as the chat. */
export function ImportDrop() {
  const [isOver, setOver] = useState(false);
  const importFiles = useImport();
  const onDrag = useEffectEvent((event: DragEvent) => {
    const isOurs = !event.defaultPrevented && event.dataTransfer?.types.includes("Files") === true;
    if (isOurs) event.preventDefault();
    setOver(isOurs && (event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null)));
    if (isOurs && event.type === "drop") importFiles([...(event.dataTransfer?.files ?? [])]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, (event) => onDrag(event), listening);
    return () => listening.abort();
  }, []);

  return (
    <>
      {isOver && (
        <div className="pointer-events-none fixed inset-2 z-50 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-canvas/85 font-medium text-accent">
          Drop OTLP files to import them
        </div>
      )}
      <Outcomes />
    </>
  );
}

function Outcomes() {
  const { current, outcomes } = useImports();
  useEffect(() => {
    if (outcomes.length === 0 || outcomes.some(({ tone }) => tone !== "neutral")) return;
    const timer = setTimeout(dismiss, SUCCESS_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcomes]);
  if (!current && outcomes.length === 0) return null;
  const close = <IconButton size="sm" icon={X} label="Dismiss" onClick={dismiss} />;
  return (
    <div
      role="status"
      className="fixed right-3 bottom-3 z-50 flex max-h-[60vh] w-96 max-w-[calc(100vw-1.5rem)] flex-col gap-1 overflow-y-auto rounded-lg bg-raised shadow-popover"
    >
      {current && <Notice>Importing {current}…</Notice>}
      {outcomes.map(({ tone, file, text }, index) => (
        <Notice key={file} tone={tone} title={file} action={index === 0 && close}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
