import { join, parse, relative, resolve } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { discover } from "../../catalog/discover.ts";
import { serverEnv } from "../../catalog/env.ts";
import type { RunInput } from "../../protocol/events.ts";
import { flagOf } from "../../protocol/flags.ts";
import { textMessage } from "../../protocol/message.ts";
import type { Run } from "../../protocol/run.ts";
import { saveTest } from "../../runs/debug/save-test.ts";
import { Feed } from "../../runs/feed.ts";
import { RunWriter } from "../../runs/run-writer.ts";
import { Store } from "../../store/store.ts";
import { destinationsOf } from "../../telemetry/destinations.ts";
import { databaseFile, prepareDataDir } from "../data-dir.ts";
import { forwardedCapture, startForwarding } from "../telemetry.ts";
import { Workbench } from "../workbench.ts";
import { converse, streamAnswer } from "./dialogue.ts";
import { paint } from "./paint.ts";
import { runReport } from "./reports.ts";
import { asJson, showTrace } from "./show.ts";

interface Flags {
  answer?: string[];
  save?: string;
  tools: "real" | "recorded";
  json?: boolean;
  dataDir: string;
}

const EXIT_CODES: Partial<Record<Run["status"], number>> = { completed: 0, paused: 2, cancelled: 130 };

/** The answer goes to standard output, and all that is said about it to standard error. */
export async function runCommand(entity: string, given: string, flags: Flags): Promise<void> {
  const { directory, id: entityId } = findEntity(entity);
  const text = given === "-" ? (await readAll(process.stdin)).trimEnd() : given;
  // A workflow reads its input from the text, by its schema.
  const input: RunInput = { kind: "messages", messages: [textMessage("user", text)] };
  prepareDataDir(resolve(flags.dataDir));
  const env = serverEnv(directory);
  const destinations = destinationsOf(env);
  const capture = { showsContent: flagOf(env.ENABLE_SENSITIVE_DATA) !== false, ...forwardedCapture(destinations, env) };
  const kept = new Store(databaseFile(resolve(flags.dataDir)));
  const bench = new Workbench(directory, capture);
  let stopForwarding: (() => unknown) | undefined;
  try {
    if (destinations.length > 0) {
      await startForwarding(destinations, capture.forwardsContent, {
        env,
        feed: bench.feed,
        print: (_level, text) => console.error(paint("yellow", text, process.stderr)),
        onClose(stop) {
          stopForwarding = stop;
        },
      });
    }
    const started = await bench.runs.start({ entityId, input });
    process.once("SIGINT", () => bench.runs.cancel(started.run.id));
    if (!flags.json) streamAnswer(bench, started.run);
    const run = await converse(bench, started.run.id, flags.answer ?? []).finally(() =>
      copyRun(bench, started.run.id, kept),
    );

    const report = runReport(bench.store, run.id);
    if (flags.json) console.log(asJson(report));
    else console.error(`\n${showTrace(report, process.stderr)}`);
    process.exitCode = EXIT_CODES[run.status] ?? 1;
    if (flags.save === undefined) return;
    const file = saveTest(bench.catalog, bench.store, run, { name: flags.save, tools: flags.tools, overwrite: true });
    console.error(
      `Saved ${relative(".", file)}. It holds the run's prompts and results: read it before you commit it.`,
    );
  } finally {
    kept.close();
    await bench.close();
    await stopForwarding?.();
  }
}

function findEntity(given: string): { directory: string; id: string } {
  const path = resolve(given);
  const { dir } = parse(path);
  // A path may name an entity's folder, or the file inside it.
  const isEntryFile = /^(agent|workflow|index)\.\w+$/i.test(parse(path).base) && dir !== resolve(".");
  const folders = [...(isEntryFile ? [parse(dir).dir] : []), dir, resolve("agents")];
  for (const directory of folders) {
    const source = discover(directory).sources.find(
      ({ id, file }) => file === path || join(directory, id) === path || id === given,
    );
    if (source) return { directory, id: source.id };
  }
  const known = folders.flatMap((folder) => discover(folder).sources.map(({ id }) => id));
  throw new Error(
    `There is no entity "${given}". Give its path${known.length > 0 ? `, or one of: ${[...new Set(known)].join(", ")}` : ""}.`,
  );
}

/** One transaction adds the finished run, which a server that owns the data folder does not mind. */
function copyRun({ store, runs }: Workbench, runId: string, target: Store): void {
  const run = runs.get(runId);
  const events = store.runs.events(run);
  const last = events.pop();
  if (last?.type !== "run_halted") return;
  const { type, at, ...outcome } = last;
  const traceId = run.traceId ?? "";
  const report = {
    events,
    checkpoints: store.runs.checkpoints(run),
    spans: store.traces.spans(traceId),
    logs: store.traces.logs(traceId),
  };
  const saveConversation = () => target.conversations.save(runs.conversation(run.conversationId));
  new RunWriter(run, target, new Feed()).write({ ...report, outcome: outcome as never }, saveConversation, at);
}
