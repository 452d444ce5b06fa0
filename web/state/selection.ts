import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { setParams, useParam } from "./url.ts";

/** The thing inside a run or a trace that chat, graph and timeline all point at. */
export type Target =
  | { kind: "span" | "toolCall" | "executor"; id: string }
  | /** Between two executors. */ { kind: "edge"; from: string; to: string };

export interface Selection {
  /** Absent for the conversation's latest run, and on a trace's own page. */
  runId?: string;
  target?: Target;
}

/** The selection lives in the URL, so it survives a refresh and can be shared. */
export function useSelection(): Selection {
  const runId = useParam("run");
  const span = useParam("span");
  const call = useParam("call");
  const executor = useParam("executor");
  const from = useParam("from");
  const to = useParam("to");
  return useMemo((): Selection => {
    if (span) return { runId, target: { kind: "span", id: span } };
    if (call) return { runId, target: { kind: "toolCall", id: call } };
    if (executor) return { runId, target: { kind: "executor", id: executor } };
    return { runId, target: from && to ? { kind: "edge", from, to } : undefined };
  }, [runId, span, call, executor, from, to]);
}

function paramsOf(target: Target | undefined) {
  return {
    span: target?.kind === "span" ? target.id : undefined,
    call: target?.kind === "toolCall" ? target.id : undefined,
    executor: target?.kind === "executor" ? target.id : undefined,
    from: target?.kind === "edge" ? target.from : undefined,
    to: target?.kind === "edge" ? target.to : undefined,
  };
}

/** Points at something in the run or trace that is shown. Undefined clears it. */
export const select = (target: Target | undefined): void => setParams(paramsOf(target));

/** Shows another run. Undefined goes back to following the latest. */
export const selectRun = (runId: string | undefined, target?: Target): void =>
  setParams({ run: runId, superstep: undefined, ...paramsOf(target) });

/** Of the spans of a selected executor or edge, the one that the graph's details show. */
export const useNarrowedSpanId = create<string | undefined>(() => undefined);

export function useNarrowToSpan(spanId: string | undefined): void {
  useEffect(() => {
    useNarrowedSpanId.setState(spanId, true);
    return () => useNarrowedSpanId.setState(undefined, true);
  }, [spanId]);
}
