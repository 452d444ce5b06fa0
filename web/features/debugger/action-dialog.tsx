import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";

interface ActionDialogProps {
  title: string;
  submitLabel: string;
  /** The request that submitting makes. */
  state: { isPending: boolean; error: Error | null };
  onSubmit(): void;
  onClose(): void;
  wide?: boolean;
  children: ReactNode;
}

/** A form in a dialog. It stays open, with what was typed, when its request is refused. */
export function ActionDialog({ submitLabel, state, onSubmit, children, ...dialog }: ActionDialogProps) {
  return (
    <Dialog {...dialog}>
      <form
        className="flex min-h-0 flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="-m-1 flex flex-col gap-3 overflow-y-auto p-1">{children}</div>
        {state.error && <Notice tone="danger">{state.error.message}</Notice>}
        <div className="mt-1 flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={state.isPending}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Says why an action without a form of its own was refused. */
export function RefusalDialog({ title, state }: { title: string; state: { error: Error | null; reset(): void } }) {
  return (
    state.error && (
      <Dialog title={title} onClose={state.reset}>
        <p role="alert" className="wrap-anywhere text-muted">
          {state.error.message}
        </p>
      </Dialog>
    )
  );
}
