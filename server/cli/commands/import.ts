import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { readTelemetryFile } from "../../otlp/files.ts";
import { MAX_FILE_BYTES, tooManyBytes } from "../../otlp/limits.ts";
import { describeImport } from "../../protocol/telemetry.ts";
import { Feed } from "../../runs/feed.ts";
import { Inbox } from "../../runs/inbox.ts";
import { Store } from "../../store/store.ts";
import { databaseFile, prepareDataDir } from "../data-dir.ts";
import { printable } from "../terminal.ts";

const SHOWN_TRACES = 5;

function bytesOf(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new Error(stats ? "This is a folder. Name the files in it." : "There is no such file.");
  if (stats.size > MAX_FILE_BYTES) throw tooManyBytes(MAX_FILE_BYTES);
  return readFileSync(file);
}

/** Works beside a running DevUI too. A file that cannot be read does not stop the others. */
export async function importCommand(files: string[], flags: { dataDir: string }): Promise<void> {
  const dataDir = resolve(flags.dataDir);
  prepareDataDir(dataDir);
  const store = new Store(databaseFile(dataDir));
  // Only the server knows the cap that it was given, and it will make room.
  store.retention.maxBytes = Number.POSITIVE_INFINITY;
  const inbox = new Inbox(store, new Feed());
  for (const file of files) {
    try {
      const result = await inbox.import(await readTelemetryFile(bytesOf(file)));
      const pages = result.traceIds
        .slice(0, SHOWN_TRACES)
        .map((id) => `\n  /traces/${id}  ${store.traces.summary(id)?.name}`);
      console.log(printable(`${file}: ${describeImport(result)}${pages.join("")}`));
    } catch (error) {
      console.error(printable(`${file}: ${(error as Error).message}`));
      process.exitCode = 1;
    }
  }
  store.close();
}
