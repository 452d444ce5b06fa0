import { create } from "zustand";
import { describeImport, type ImportResult } from "../../../server/protocol/telemetry.ts";
import { request } from "../../api/client.ts";
import { goTo } from "../../state/url.ts";

export interface ImportOutcome {
  tone: "neutral" | "warning" | "danger";
  file: string;
  text: string;
}

export const useImports = create<{ current?: string; outcomes: ImportOutcome[] }>(() => ({ outcomes: [] }));

/** Imports files in turn, then opens the largest trace of the first that has any. */
export function useImport(): (files: File[]) => Promise<void> {
  return async (files) => {
    const outcomes: ImportOutcome[] = [];
    let traceId: string | undefined;
    for (const body of files) {
      useImports.setState({ current: body.name, outcomes: [] });
      try {
        const headers = { "content-type": "application/octet-stream" };
        const result: ImportResult = await (await request("/api/import", { method: "POST", headers, body })).json();
        traceId ??= result.traceIds[0];
        outcomes.push({ tone: result.rejected ? "warning" : "neutral", file: body.name, text: describeImport(result) });
      } catch (error) {
        outcomes.push({ tone: "danger", file: body.name, text: (error as Error).message });
      }
    }
    useImports.setState({ current: undefined, outcomes });
    if (traceId) goTo(`/traces/${traceId}`);
  };
}
