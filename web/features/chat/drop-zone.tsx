import { type DragEvent, type ReactNode, useState } from "react";

/** A full-height column that takes dropped files. */
export function DropZone({ onFiles, children }: { onFiles(files: File[]): void; children: ReactNode }) {
  const [isOver, setOver] = useState(false);
  const withFiles = (handle: (event: DragEvent) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    handle(event);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the attach button does the same by keyboard
    <div
      className="relative flex h-full min-h-0 flex-col"
      onDragOver={withFiles(() => setOver(true))}
      onDragLeave={withFiles((event) => setOver(event.currentTarget.contains(event.relatedTarget as Node | null)))}
      onDrop={withFiles((event) => {
        setOver(false);
        onFiles([...event.dataTransfer.files]);
      })}
    >
      {children}
      {isOver && (
        <div className="pointer-events-none absolute inset-2 grid place-items-center rounded-xl border-2 border-accent border-dashed bg-canvas/85 font-medium text-accent">
          Drop files to attach them
        </div>
      )}
    </div>
  );
}
