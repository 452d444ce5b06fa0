// The views across traces, on a store of a million spans. SPANS sets another number.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { databaseFile } from "../server/cli/data-dir.ts";
import { Store } from "../server/store/store.ts";
import { Devui } from "../server/testing/devui.ts";
import { hexId } from "../server/testing/otlp.ts";
import { logOf, originOf, spanOf, turns } from "../server/testing/spans.ts";
import type { LogRecord, Span } from "../server/trace/span.ts";
import { elapsedMs, medianMs, percentile, report } from "./lib/measure.ts";

const SPAN_COUNT = Number(process.env.SPANS ?? 1_000_000);
const SPANS_PER_TRACE = 10;
const TRACE_COUNT = SPAN_COUNT / SPANS_PER_TRACE;
const WEEK_MS = 7 * 86_400_000;
const ORIGINS = ["shop", "support", "research"].map(originOf);

/** Words whose frequencies fall off as in real text. */
const sentence = (seed: number): string =>
  Array.from(
    { length: 12 },
    (_, at) => `w${Math.floor(20_000 ** (((seed * 7919 + at * 104_729) % 9973) / 9973))}x`,
  ).join(" ");

/** An agent that calls a model five times and a tool four times. One trace in fifty has a failed tool. */
function traceOf(number: number): Span[] {
  const origin = ORIGINS[number % ORIGINS.length];
  const startMs = Date.now() - WEEK_MS + (WEEK_MS * number) / (TRACE_COUNT + 1);
  const question = `Please check order A-${number} ${number % 10 ? "" : "東京の天気 🎉"} ${sentence(number)}`;
  const steps = Array.from({ length: SPANS_PER_TRACE - 1 }, (_, at) => {
    const fields = { origin, parent: 1, atMs: startMs + at * 500, ms: 50 + ((number * 31 + at * 17) % 450) };
    const words = sentence(number * 10 + at);
    if (at % 2 === 1) {
      const tool = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": `tool_${at}`,
        "gen_ai.tool.call.result": words,
      };
      const status = number % 50 === 0 && at === 1 ? { code: 2, message: "timed out" } : undefined;
      return spanOf(number, at + 2, tool, { ...fields, status, name: `execute_tool tool_${at}` });
    }
    const chat = {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": number % 4 ? "gpt-4o-mini" : "gpt-4o",
      "gen_ai.usage.input_tokens": 200 + (number % 900),
      "gen_ai.usage.output_tokens": 20 + (number % 70),
      "gen_ai.input.messages": turns(question),
    };
    return spanOf(number, at + 2, chat, { ...fields, name: "chat" });
  });
  return [...steps, spanOf(number, 1, {}, { origin, atMs: startMs, ms: 5000, name: "invoke_agent" })];
}

const logsOf = (number: number): LogRecord[] =>
  ["Calling", "Finished"].map((verb) =>
    logOf(`${verb} the tool for order A-${number}`, { traceId: hexId(number, 32) }),
  );

const devui = await Devui.start({ args: ["--tracing", "--max-store-size", "100GB"] });
try {
  await devui.stop();
  const file = databaseFile(devui.project.dataDir);
  const store = new Store(file);
  for (let first = 1; first <= TRACE_COUNT; first += 500) {
    const numbers = Array.from({ length: Math.min(500, TRACE_COUNT - first + 1) }, (_, at) => first + at);
    store.traces.add({ spans: numbers.flatMap(traceOf), logs: numbers.flatMap(logsOf) });
  }
  store.close();
  const bytesBefore = statSync(file).size;
  await devui.restart();

  const waits: number[] = [];
  const indexingMs = await elapsedMs(async () => {
    while ((await devui.json("/api/logs?q=absent")).behind > 0) {
      waits.push(await elapsedMs(() => devui.json("/health")));
      await sleep(100);
    }
  });
  const label = `${SPAN_COUNT.toLocaleString("en")} spans`;
  report(`Index ${label}`, Math.round(SPAN_COUNT / (indexingMs / 1000)), "spans/s");
  report("Another request meanwhile, p95", percentile(waits, 0.95), "ms");
  report("The index adds to the file", (100 * (statSync(file).size - bytesBefore)) / bytesBefore, "%");

  const timeOf = (path: string) => medianMs(() => devui.json(path), { warm: 1, runs: 5 });
  const searches = {
    "a rare word": "A-4711",
    "a word in every trace": "order",
    "three such words": "please check order",
    "the start of many words": "w12",
    Japanese: "東京の天気",
    "no match": "absent",
  };
  for (const [name, q] of Object.entries(searches))
    report(`Search ${label}: ${name}`, await timeOf(`/api/traces?${new URLSearchParams({ q })}`), "ms", "under 100");
  for (const query of ["", "service=shop", "errors=true", "status=failed", "pinned=true", "entity=absent"])
    report(`List traces: ${query || "no filter"}`, await timeOf(`/api/traces?${query}`), "ms");

  report("Search logs: a word in every record", await timeOf("/api/logs?q=order"), "ms");

  const { steps } = await devui.json("/api/metrics");
  report("Metrics: which there are", await timeOf("/api/metrics"), "ms");
  report(
    "Metrics: p50 and p95 of all model calls",
    await timeOf(`/api/metrics/measures/model?${new URLSearchParams(steps)}`),
    "ms",
  );
  const point = `group=gpt-4o-mini&from=${steps.fromMs + steps.stepMs}&to=${steps.fromMs + 2 * steps.stepMs}`;
  report("Metrics: the spans behind a point", await timeOf(`/api/metrics/measures/model/spans?${point}`), "ms");
} finally {
  await devui.close();
}
