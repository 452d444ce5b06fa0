import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Notice } from "./notice.tsx";

interface ConfirmDeleteProps {
  title: string;
  mutation: { error: Error | null; isPending: boolean; mutate(): void };
  onClose(): void;
  /** What will be lost. */
  children: ReactNode;
}

export function ConfirmDelete({ title, mutation, onClose, children }: ConfirmDeleteProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      {mutation.error && <Notice tone="danger">{mutation.error.message}</Notice>}
      <div className="mt-1 flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={mutation.isPending} onClick={() => mutation.mutate()}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}
