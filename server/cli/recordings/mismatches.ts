// What a replay did that its recording does not say, and the other way round.
import { structuredPatch } from "diff";
import { type Change, type Difference, describeUnrecorded, stoppingDifference } from "../../protocol/debug.ts";
import type { RunEvent } from "../../protocol/events.ts";
import type { Json } from "../../protocol/json.ts";
import { describeCall, type RecordedCall, type Recording } from "../../protocol/recording.ts";
import { applyEvents, emptyRun } from "../../protocol/run-view.ts";
import type { SavedTest } from "../../runs/debug/test-file.ts";
import { type Mask, valueChanges } from "../../trace/changes.ts";

export interface Mismatch {
  title: string;
  changes: Change[];
}

export function mismatchesOf(test: SavedTest, actual: Recording, events: RunEvent[], mask: Mask): Mismatch[] {
  const { debug } = applyEvents(emptyRun(), events);
  const differences = (debug?.differences ?? []).map(fromDifference);
  // All that follows from an early end would only bury its cause.
  if (stoppingDifference(debug)) return differences;

  const changed = (title: string, read: (recording: Recording) => unknown): Mismatch[] => {
    const changes = valueChanges("", read(test) as Json, read(actual) as Json, mask);
    return changes.length > 0 ? [{ title, changes }] : [];
  };
  const lines = (values: unknown[]) => values.map((value) => mask.show(value as Json));
  const toolCalls = ({ calls }: Recording) =>
    calls.flatMap((call) => (call.kind === "tool" ? { call: call.path, arguments: call.arguments } : []));
  return [
    ...differences,
    ...missedCalls(test, events).map((call) => ({ title: `The ${describeCall(call)} was not made`, changes: [] })),
    ...(test.tools === "real"
      ? changed("The tool calls differ", (run) => lines(toolCalls(run)).sort().join("\n"))
      : []),
    ...changed("The questions differ", ({ answers }) =>
      lines(answers.map(({ question }) => question))
        .sort()
        .join("\n"),
    ),
    ...changed("The route differs", ({ route }) => route.map((step) => step.join(", ")).join("\n")),
    ...changed("The ending differs", ({ status, error }) =>
      error ? `${status}: ${error.type}: ${error.message}` : status,
    ),
    ...changed("The output differs", ({ output }) => lines(output).join("\n\n")),
  ];
}

const fromDifference = (difference: Difference): Mismatch => ({
  title: difference.isUnrecorded
    ? `${describeUnrecorded(difference)}. ${difference.url ? "Make that call in a tool, with recorded results" : "Save the run again"}`
    : `The ${describeCall(difference)} differs`,
  changes: difference.changes,
});

function missedCalls({ calls }: SavedTest, events: RunEvent[]): RecordedCall[] {
  const matches = events.filter((event) => event.type === "call_matched");
  const made = new Set(matches.map(({ index }) => index));
  // What happened inside a tool does not happen again when the recording answers for the tool.
  const skipped = matches
    .filter(({ index, isReplayed }) => isReplayed && calls[index].kind === "tool")
    .map(({ index }) => `${calls[index].path}/`);
  return calls.filter(({ path }, index) => !made.has(index) && !skipped.some((tool) => path.startsWith(tool)));
}

/** Past this many changed lines, finding the shortest diff takes longer than reading both texts. */
const MAX_EDITS = 2000;

function diffOf({ recorded, actual }: Change): string[] {
  const [before, after] = [recorded, actual].map((text) => (text ? `${text}\n` : ""));
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MAX_EDITS });
  if (patch)
    return patch.hunks.flatMap(({ lines }, index) => [
      ...(index > 0 ? ["  …"] : []),
      ...lines.map((line) => `${line[0]} ${line.slice(1)}`),
    ]);
  return [...before.split("\n").map((line) => `- ${line}`), ...after.split("\n").map((line) => `+ ${line}`)];
}

/** Lines that start with `-` are the recording's, and those with `+` today's. */
export function showMismatches(mismatches: Mismatch[]): string {
  const show = ({ title, changes }: Mismatch) =>
    [
      title,
      ...changes.flatMap((change) => [
        ...(change.field ? [`  ${change.field}:`] : []),
        ...diffOf(change).map((line) => `    ${line}`),
      ]),
    ].join("\n");
  return mismatches.map(show).join("\n");
}
