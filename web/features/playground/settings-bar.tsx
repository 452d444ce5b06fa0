import { useModelCall } from "./settings.ts";

const NUMBERS = [
  { name: "temperature", label: "Temperature", min: 0, max: 2, step: 0.1 },
  { name: "topP", label: "Top P", min: 0, max: 1, step: 0.05 },
  { name: "maxOutputTokens", label: "Max tokens", min: 1, step: 1 },
] as const;

const FIELD = "flex min-w-0 flex-col gap-1";

/** A change holds from the next message on, so one conversation can try several models. */
export function SettingsBar() {
  const call = useModelCall();
  const set = useModelCall.setState;
  return (
    <fieldset
      aria-label="Model settings"
      className="grid shrink-0 grid-cols-3 gap-2 border-b bg-sunken p-3 @lg:grid-cols-5"
    >
      <label className={`${FIELD} col-span-3 @lg:col-span-2`}>
        <span className="section-title">Model</span>
        <input
          value={call.model}
          onChange={({ target }) => set({ model: target.value.trim() })}
          aria-invalid={!call.model}
          spellCheck={false}
          className="control font-mono"
        />
      </label>
      {NUMBERS.map(({ name, label, ...range }) => (
        <label key={name} className={FIELD}>
          <span className="section-title truncate">{label}</span>
          <input
            type="number"
            {...range}
            placeholder="Default"
            defaultValue={call[name]}
            onChange={({ target }) => set({ [name]: target.value === "" ? undefined : target.valueAsNumber })}
            className="control"
          />
        </label>
      ))}
      <label className={`${FIELD} col-span-full`}>
        <span className="section-title">Instructions</span>
        <textarea
          value={call.instructions ?? ""}
          onChange={({ target }) => set({ instructions: target.value || undefined })}
          placeholder="How the model should behave"
          className="control field-sizing-content max-h-40 resize-none"
        />
      </label>
    </fieldset>
  );
}
