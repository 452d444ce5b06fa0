import { toText } from "../protocol/json.ts";
import type { Run } from "../protocol/run.ts";
import { pendingRequests, type RunView } from "../protocol/run-view.ts";
import type { Devui } from "./devui.ts";

export const wordsOf = ({ items }: RunView): string[] =>
  items.flatMap((item) => (item.kind === "text" ? item.text : item.kind === "output" ? toText(item.data) : []));

export const resultsOf = ({ items }: RunView): string[] =>
  items.flatMap((item) => (item.kind === "tool" && item.result ? item.result.output : []));

/** Waits past the pauses that a replay answers by itself. */
export const untilOver = (devui: Devui, run: Pick<Run, "id">) =>
  devui.until(run, ({ status }) => status !== "running" && status !== "paused");

/** Waits for the run's next question, answers it, and waits for its end. */
export async function answerAndFinish(devui: Devui, run: Pick<Run, "id">, answer: unknown) {
  const { view } = await devui.until(run, ({ status }) => status === "paused");
  await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [pendingRequests(view)[0].id]: answer } });
  return untilOver(devui, run);
}

/** How often the work reached the model, and which tools really ran. */
export async function spentBy<T>(devui: Devui, work: () => Promise<T>) {
  const [requests, printed] = [devui.model.stats.requests, devui.output.length];
  const result = await work();
  // A round trip lets the worker's output arrive.
  await devui.fetch("/health");
  const tools = devui.output.slice(printed).match(/(?<=^ran ).*/gm) ?? [];
  return { ...result, spent: { requests: devui.model.stats.requests - requests, tools } };
}
