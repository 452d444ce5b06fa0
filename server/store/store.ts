import { Contents } from "./contents.ts";
import { Conversations } from "./conversations.ts";
import { Database } from "./database.ts";
import { Origins } from "./origins.ts";
import { PriceOverrides } from "./price-overrides.ts";
import { RunStore } from "./runs.ts";
import { Traces } from "./traces.ts";

/** Everything that is kept, in one SQLite file. Calls are synchronous: when one returns, its data is committed. */
export class Store {
  readonly conversations: Conversations;
  readonly runs: RunStore;
  readonly traces: Traces;
  readonly priceOverrides: PriceOverrides;
  readonly #db: Database;

  constructor(file: string) {
    this.#db = new Database(file);
    const contents = new Contents(this.#db);
    this.conversations = new Conversations(this.#db, contents);
    this.priceOverrides = new PriceOverrides(this.#db);
    this.runs = new RunStore(this.#db, contents);
    this.traces = new Traces(this.#db, contents, new Origins(this.#db));
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work);
  }

  close(): void {
    this.#db.close();
  }
}
