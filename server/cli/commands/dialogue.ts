// A run in the terminal: what it says, and what it asks.
import { createInterface } from "node:readline/promises";
import type { HumanRequest, RunEvent } from "../../protocol/events.ts";
import { type Json, toText } from "../../protocol/json.ts";
import type { Run } from "../../protocol/run.ts";
import { applyEvents, emptyRun, pendingRequests } from "../../protocol/run-view.ts";
import type { Workbench } from "../workbench.ts";
import { paint } from "./paint.ts";

export function streamAnswer({ runs }: Workbench, run: Run): void {
  let openPart: string | undefined;
  function show(event: RunEvent): void {
    const isText = event.type === "text_delta";
    const isOutput = event.type === "output";
    if (openPart && (isText ? event.partId !== openPart : isOutput || event.type === "run_halted")) {
      process.stdout.write("\n");
      openPart = undefined;
    }
    if (isText) {
      openPart = event.partId;
      process.stdout.write(paint(undefined, event.text));
    } else if (isOutput) console.log(paint(undefined, toText(event.data)));
    else if (event.type === "warning") console.error(paint("yellow", event.message, process.stderr));
  }
  runs.follow(run, 0, ({ events }) => events.forEach(show));
}

/** Answers each question from the flags, else from the keyboard. With neither, the run stays paused. */
export async function converse({ debug, runs, store }: Workbench, runId: string, answers: string[]): Promise<Run> {
  for (;;) {
    const run = await debug.settled(runId);
    const [request] = pendingRequests(applyEvents(emptyRun(), store.runs.events(run)));
    if (!request) return run;
    const question =
      request.kind === "approval"
        ? `Allow ${request.call.name}(${request.call.arguments})? [yes/no]`
        : toText(request.data);
    console.error(paint("yellow", question, process.stderr));
    const isTyped = answers.length === 0;
    const reply = isTyped ? await ask() : answers.shift();
    if (reply === undefined) return run;
    try {
      await runs.answer(runId, { [request.id]: toAnswer(request, reply) });
    } catch (error) {
      if (!isTyped) throw error;
      console.error(paint("red", (error as Error).message, process.stderr));
    }
  }
}

async function ask(): Promise<string | undefined> {
  if (!process.stdin.isTTY) return void console.error("The run is paused. Give --answer, or answer in the DevUI.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string | undefined>((done) => {
    terminal
      .once("close", done)
      .question("> ")
      .then(done, () => done(undefined));
  }).finally(() => terminal.close());
}

function toAnswer(request: HumanRequest, text: string): Json {
  if (request.kind === "input") return text;
  if (/^(y|yes|true|n|no|false)$/i.test(text.trim())) return /^[yt]/i.test(text.trim());
  throw new Error(`"${text}" does not answer an approval. Answer yes or no.`);
}
