import { useMutation } from "@tanstack/react-query";
import { ArrowUp, FileText, Paperclip, Square, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { ChatQuestion } from "../../../server/protocol/chat-question.ts";
import type { Entity } from "../../../server/protocol/entity.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { useMeta } from "../../state/meta.ts";
import { IconButton } from "../../ui/button.tsx";
import { formatBytes } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { WORDING } from "./chat-question.tsx";
import { attach, type Draft, EMPTY_DRAFT, editDraft, objectionTo, useDraft } from "./draft.ts";
import { cancelRun } from "./run-actions.ts";

interface ComposerProps {
  entity: Entity;
  /** The conversation's latest run. */
  latest?: Run;
  /** The kind of question that the next message answers. */
  question?: ChatQuestion;
  isSending: boolean;
  error: Error | null;
  onSend(draft: Draft): void;
}

/** Where there is a keyboard on the screen, focus would raise it, and its Enter key is for new lines. */
const isTouch = () => matchMedia("(pointer: coarse)").matches;

export function Composer({ entity, latest, question, isSending, error, onSend }: ComposerProps) {
  const draft = useDraft(entity.id);
  const textarea = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const stop = useMutation({ mutationFn: cancelRun });

  const isRunning = latest?.status === "running";
  const objection = objectionTo(draft.files, useMeta().ui_mode);
  const canSend = !isRunning && !isSending && !objection && (draft.text.trim() !== "" || draft.files.length > 0);
  const problem = objection ?? error?.message ?? (isRunning ? stop.error?.message : undefined);
  const placeholder = latest?.status === "paused" ? "Answer above, or write to move on" : `Message ${entity.name}`;

  const focus = () => isTouch() || textarea.current?.focus();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each conversation opens ready to type in
  useEffect(() => {
    // The page may finish loading while someone types elsewhere.
    if (!document.activeElement?.matches("input, textarea")) focus();
  }, [latest?.conversationId]);

  function send() {
    if (!canSend) return;
    editDraft(entity.id, () => EMPTY_DRAFT);
    onSend(draft);
    focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends a composition before the Enter that confirms it, which then has only this key code to show for it.
    const isComposing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || isComposing || isTouch()) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="flex flex-col gap-2">
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="rounded-xl border border-line-strong bg-raised shadow-card transition-colors has-[textarea:focus]:border-accent">
        {draft.files.length > 0 && <Attachments entityId={entity.id} files={draft.files} />}
        <textarea
          ref={textarea}
          aria-label="Message"
          placeholder={question ? WORDING[question].placeholder : placeholder}
          rows={1}
          value={draft.text}
          onChange={({ target }) => editDraft(entity.id, () => ({ text: target.value }))}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            // Office programs put a picture of the copied text beside the text.
            const { files, types } = event.clipboardData;
            if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
            event.preventDefault();
            attach(entity.id, [...files]);
          }}
          className="field-sizing-content block max-h-60 w-full resize-none px-3 pt-2.5 pb-1 text-base outline-none pointer-coarse:text-[16px]"
        />
        <div className="flex justify-between p-1.5 pt-0">
          <IconButton icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach(entity.id, [...(target.files ?? [])]);
              target.value = "";
            }}
          />
          {isRunning ? (
            <IconButton
              variant="secondary"
              icon={Square}
              label="Stop"
              className="*:size-3 *:fill-current"
              onClick={() => stop.mutate(latest.id)}
            />
          ) : (
            <IconButton variant="primary" icon={ArrowUp} label="Send" disabled={!canSend} onClick={send} />
          )}
        </div>
      </div>
    </div>
  );
}

function Attachments({ entityId, files }: { entityId: string; files: File[] }) {
  return (
    <ul aria-label="Attachments" className="flex flex-wrap gap-1.5 px-2 pt-2">
      {files.map((file, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat, and the chips hold no state
        <li key={index} className="flex max-w-full items-center gap-1.5 rounded-md border bg-sunken pl-2 text-xs">
          <FileText className="text-faint" />
          <span className="truncate">{file.name}</span>
          <span className="shrink-0 text-faint">{formatBytes(file.size)}</span>
          <IconButton
            size="sm"
            icon={X}
            label={`Remove ${file.name}`}
            onClick={() => editDraft(entityId, () => ({ files: files.toSpliced(index, 1) }))}
          />
        </li>
      ))}
    </ul>
  );
}
