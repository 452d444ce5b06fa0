// What a worker's reports would repeat is left out on the way to the server, and put back there.
import type { Report } from "./report.ts";
import type { LogRecord, Origin, Span } from "./span.ts";

const PROMPT = "gen_ai.input.messages";
const MIN_SHARED_CHARS = 512;
const MAX_RUNS = 200;

/** An origin travels once, and after that as its number. */
type Travelling = { origin: Origin | number };
/** A prompt that starts with the run's last one travels as what it adds, after a count of shared characters. */
type Shortened = { prompt?: [shared: number, added: string] };

/** One end of one channel. Both ends see the same reports in the same order, and so know the same. */
export class ReportWire {
  readonly #origins: Origin[] = [];
  /** The last long prompt of each run. */
  readonly #prompts = new Map<string | undefined, string>();

  shorten(report: Report): void {
    for (const span of report.spans) {
      const prompt = span.attributes[PROMPT];
      if (typeof prompt !== "string" || prompt.length < MIN_SHARED_CHARS) continue;
      // All but the closing bracket.
      const start = this.#prompts.get(report.runId)?.slice(0, -1);
      this.#remember(report, prompt);
      if (!start || prompt.slice(0, start.length) !== start) continue;
      // The attributes are still the SDK's.
      span.attributes = Object.assign({}, span.attributes, { [PROMPT]: null });
      (span as Span & Shortened).prompt = [start.length, prompt.slice(start.length)];
    }
    for (const record of recordsOf(report)) {
      const known = this.#origins.indexOf(record.origin as Origin);
      if (known < 0) this.#origins.push(record.origin as Origin);
      else record.origin = known;
    }
    if (report.outcome) this.#prompts.delete(report.runId);
  }

  restore(report: Report): void {
    for (const span of report.spans as (Span & Shortened)[]) {
      if (span.prompt) {
        const [shared, added] = span.prompt;
        span.attributes[PROMPT] = this.#prompts.get(report.runId)?.slice(0, shared) + added;
        span.prompt = undefined;
      }
      const prompt = span.attributes[PROMPT];
      if (typeof prompt === "string" && prompt.length >= MIN_SHARED_CHARS) this.#remember(report, prompt);
    }
    for (const record of recordsOf(report)) {
      if (typeof record.origin === "number") record.origin = this.#origins[record.origin];
      else this.#origins.push(record.origin);
    }
    if (report.outcome) this.#prompts.delete(report.runId);
  }

  #remember({ runId }: Report, prompt: string): void {
    // Work that outlives its run reports no outcome, so its prompt would stay for ever.
    if (this.#prompts.size >= MAX_RUNS) this.#prompts.clear();
    this.#prompts.set(runId, prompt);
  }
}

const recordsOf = ({ spans, logs }: Report): Travelling[] => (spans as (Span | LogRecord)[]).concat(logs);
