import { Contents } from "./contents.ts";
import { Conversations } from "./conversations.ts";
import { Database } from "./database.ts";
import { Definitions } from "./definitions.ts";
import { Eraser } from "./eraser.ts";
import { History } from "./history.ts";
import { Indexer } from "./indexer.ts";
import { LogList } from "./log-list.ts";
import { Logs } from "./logs.ts";
import { Measurements } from "./measurements.ts";
import { Metrics } from "./metrics.ts";
import { Origins } from "./origins.ts";
import { PriceOverrides } from "./price-overrides.ts";
import { Retention } from "./retention.ts";
import { RunStore } from "./runs.ts";
import { Search } from "./search.ts";
import { ServiceList } from "./services.ts";
import { Spans } from "./spans.ts";
import { TraceWriter } from "./trace-writer.ts";
import { Traces } from "./traces.ts";

/** Everything that is kept, in one SQLite file. Calls are synchronous: when one returns, its data is committed. */
export class Store {
  readonly conversations: Conversations;
  readonly runs: RunStore;
  readonly traces: Traces;
  readonly priceOverrides: PriceOverrides;
  readonly metrics: Metrics;
  readonly definitions: Definitions;
  readonly services: ServiceList;
  readonly retention: Retention;
  readonly history: History;
  readonly logs: LogList;
  readonly search: Search;
  readonly measurements: Measurements;
  readonly indexer: Indexer;
  readonly eraser: Eraser;
  readonly #db: Database;

  constructor(file: string) {
    this.#db = new Database(file);
    const contents = new Contents(this.#db);
    this.conversations = new Conversations(this.#db, contents);
    this.priceOverrides = new PriceOverrides(this.#db);
    this.runs = new RunStore(this.#db, contents);
    const origins = new Origins(this.#db);
    this.definitions = new Definitions(this.#db);
    const tables = { spans: new Spans(this.#db, contents, origins), logs: new Logs(this.#db, contents, origins) };
    this.traces = new Traces(this.#db, new TraceWriter(this.#db, tables, this.definitions), tables);
    this.metrics = new Metrics(this.#db, origins);
    this.retention = new Retention(this.#db, contents, origins, this.runs);
    this.history = new History(this.#db, origins, this.traces);
    this.logs = new LogList(this.#db, contents, origins);
    this.services = new ServiceList(this.#db, this.logs);
    this.search = new Search(this.#db, contents);
    this.measurements = new Measurements(this.#db);
    this.indexer = new Indexer(this.#db, contents, this.search, this.measurements);
    this.eraser = new Eraser(this.#db, contents, this.runs, this.traces, this.indexer);
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work);
  }

  /** Changes whenever another process, such as `devui import`, has committed something. */
  outsideVersion(): number | undefined {
    return this.#db.get<{ data_version: number }>("PRAGMA data_version")?.data_version;
  }

  close(): void {
    this.#db.close();
  }
}
