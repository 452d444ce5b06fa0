import type { Price } from "../trace/cost.ts";
import type { Database } from "./database.ts";

/** The prices that the user has set, by model name. */
export class PriceOverrides {
  constructor(private readonly db: Database) {}

  all(): Map<string, Price> {
    const rows = this.db.all<{ model: string; body: string }>("SELECT model, body FROM price_overrides");
    return new Map(rows.map(({ model, body }) => [JSON.parse(model), JSON.parse(body)]));
  }

  /** Null goes back to the list price. */
  set(model: string, price: Price | null): void {
    const key = JSON.stringify(model);
    if (price) this.db.run("INSERT OR REPLACE INTO price_overrides VALUES (?, ?)", key, JSON.stringify(price));
    else this.db.run("DELETE FROM price_overrides WHERE model = ?", key);
  }
}
