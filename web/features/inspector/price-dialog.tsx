import { useMutation } from "@tanstack/react-query";
import type { Price } from "../../../server/trace/cost.ts";
import { api } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";

const FIELDS = [
  { name: "input", label: "Input", isRequired: true },
  { name: "output", label: "Output", isRequired: true },
  { name: "cacheRead", label: "Cached input", isRequired: false },
  { name: "cacheWrite", label: "Input written to the cache", isRequired: false },
] as const;

/** Sets the user's own price for a model. */
export function PriceDialog({ model, price, onClose }: { model: string; price?: Price; onClose(): void }) {
  const save = useMutation({
    mutationFn: (price: Partial<Price> | null) => api.post("/api/prices", { model, price }),
    onSuccess: onClose,
  });
  const submit = (form: FormData) =>
    save.mutate(Object.fromEntries([...form].filter(([, text]) => text).map(([name, text]) => [name, Number(text)])));

  return (
    <Dialog title={`Price of ${model}`} onClose={onClose}>
      <p className="text-muted">In US dollars per million tokens. It applies to past runs too.</p>
      <form
        className="grid grid-cols-2 gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget));
        }}
      >
        {FIELDS.map(({ name, label, isRequired }) => {
          const rate = price?.[name];
          return (
            <label key={name} className="flex flex-col gap-1 font-medium text-xs">
              {label}
              <input
                name={name}
                type="number"
                min={0}
                step="any"
                required={isRequired}
                placeholder={isRequired ? undefined : "Same as input"}
                defaultValue={typeof rate === "object" ? rate.base : rate}
                className="control font-normal"
              />
            </label>
          );
        })}
        {save.error && (
          <Notice tone="danger" className="col-span-2">
            {save.error.message}
          </Notice>
        )}
        <div className="col-span-2 mt-1 flex justify-end gap-2">
          {price?.isOverride && <Button onClick={() => save.mutate(null)}>Use the list price</Button>}
          <Button type="submit" variant="primary" disabled={save.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
