import { create } from "zustand";
import { type Mode, maxBodyBytes } from "../../../server/protocol/meta.ts";
import type { StartRun } from "../../../server/protocol/requests.ts";
import { baseUrl } from "../../api/base.ts";
import { formatBytes } from "../../ui/format.ts";

export interface Draft {
  text: string;
  files: File[];
}

export const EMPTY_DRAFT: Draft = { text: "", files: [] };

const STORAGE_KEY = `devui.drafts:${baseUrl.pathname}`;
/** Storage is small, and is written at each key press. */
const MAX_KEPT_LENGTH = 100_000;

/** Base64 grows a file by a third, and the text needs room too. */
const maxFileBytes = (mode: Mode): number => (maxBodyBytes(mode) * 3) / 4 - 1024 ** 2;

/** One per entity, so that looking at something else loses nothing. */
const useDrafts = create<Map<string, Draft>>(() => {
  const texts: [string, string][] = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  return new Map(texts.map(([entityId, text]) => [entityId, { text, files: [] }]));
});

// The text outlives a refresh of its tab.
useDrafts.subscribe((drafts) => {
  const texts = [...drafts].map(([entityId, { text }]) => [entityId, text.length > MAX_KEPT_LENGTH ? "" : text]);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(texts));
});

export const useDraft = (entityId: string): Draft => useDrafts((drafts) => drafts.get(entityId) ?? EMPTY_DRAFT);

export function editDraft(entityId: string, edit: (draft: Draft) => Partial<Draft>): void {
  const drafts = useDrafts.getState();
  const draft = drafts.get(entityId) ?? EMPTY_DRAFT;
  useDrafts.setState(new Map(drafts).set(entityId, { ...draft, ...edit(draft) }), true);
}

export const attach = (entityId: string, added: File[]): void =>
  editDraft(entityId, ({ files }) => ({ files: [...files, ...added] }));

/** Why these files cannot be sent, if so. */
export function objectionTo(files: File[], mode: Mode): string | undefined {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes <= maxFileBytes(mode)) return undefined;
  return `The attachments come to ${formatBytes(bytes)}, and a message holds ${formatBytes(maxFileBytes(mode))}. Remove some.`;
}

export async function inputOf({ text, files }: Draft): Promise<StartRun["input"]> {
  const attachments = await Promise.all(files.map(partOf));
  const parts = text.trim() ? [{ type: "text" as const, text }, ...attachments] : attachments;
  return { kind: "messages", messages: [{ role: "user", parts }] };
}

async function partOf(file: File) {
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Attach it again.`));
    reader.readAsDataURL(file);
  });
  const data = file.size > 0 ? url.slice(url.lastIndexOf(",") + 1) : "";
  return { type: "file" as const, mediaType: file.type || "application/octet-stream", data, filename: file.name };
}
