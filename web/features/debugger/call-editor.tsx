import clsx from "clsx";
import { useId, useMemo } from "react";
import type { CallDetail } from "../../../server/protocol/debug.ts";
import { JsonView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { type Draft, originalsOf, type PromptText, promptTexts } from "./call-draft.ts";

const RECENT_TEXTS = 2;

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  hint?: string;
  placeholder?: string;
  isCode?: boolean;
  isEdited?: boolean;
}

export function Field({ label, value, onChange, hint, placeholder, isCode, isEdited }: FieldProps) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <div className="flex items-baseline justify-between gap-3 text-faint text-xs">
        <label htmlFor={id} className={clsx("shrink-0 font-medium", isEdited && "text-accent")}>
          {label}
        </label>
        {hint && <span className="text-right">{hint}</span>}
      </div>
      <textarea
        id={id}
        rows={Math.min(8, value.split("\n", 8).length)}
        value={value}
        placeholder={placeholder}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        className={clsx(
          "control field-sizing-content max-h-52 resize-none",
          isCode && "py-1.5 font-mono text-xs/4.5",
          isEdited && "border-accent",
        )}
      />
    </div>
  );
}

interface CallEditorProps {
  call: CallDetail;
  draft: Draft;
  onChange(draft: Draft): void;
}

function useFields({ call, draft, onChange }: CallEditorProps) {
  const originals = useMemo(() => originalsOf(call), [call]);
  return (key: string) => ({
    value: draft[key] ?? originals[key] ?? "",
    isEdited: (draft[key] ?? originals[key]) !== originals[key],
    onChange: (value: string) => onChange({ ...draft, [key]: value }),
  });
}

/** What goes into a call. */
export function InputEditor(props: CallEditorProps) {
  const { call } = props;
  const field = useFields(props);
  if (!call.request)
    return (
      <Field label={call.kind === "tool" ? "Arguments" : "Message to the executor"} isCode {...field("arguments")} />
    );

  const texts = promptTexts(call);
  const earlier = texts.slice(0, -RECENT_TEXTS);
  const show = ({ key, label }: PromptText) => <Field key={key} label={label} {...field(key)} />;
  const current = call.request.model.slice(call.request.model.indexOf("/") + 1);
  return (
    <>
      <div className="flex flex-wrap gap-3 *:min-w-48">
        <Field label="Model" hint={`Now ${current}`} placeholder="provider/model" isCode {...field("model")} />
        <Field label="Settings" placeholder='{"temperature": 0}' isCode {...field("settings")} />
      </div>
      <Field label="Instructions" {...field("instructions")} />
      {earlier.length > 0 && (
        <Disclosure summary={formatCount(earlier.length, "earlier message")}>
          <div className="flex flex-col gap-3">{earlier.map(show)}</div>
        </Disclosure>
      )}
      {texts.slice(-RECENT_TEXTS).map(show)}
    </>
  );
}

/** What comes out of a model or tool call. */
export function ResultEditor({ hint, ...props }: CallEditorProps & { hint?: string }) {
  const { kind, toolCalls = [] } = props.call;
  const result = useFields(props)("result");
  return (
    <>
      <Field label={kind === "tool" ? "Result" : "Reply"} hint={hint} isCode={kind === "tool"} {...result} />
      {toolCalls.length > 0 && !result.isEdited && (
        <Disclosure summary={`The reply makes ${formatCount(toolCalls.length, "tool call")}`}>
          <JsonView value={toolCalls} />
        </Disclosure>
      )}
    </>
  );
}
