// User mode's quotas.
import { VISITOR_HEADER } from "../../server/protocol/meta.ts";
import type { Devui } from "../../server/testing/devui.ts";
import { complete, type Limit, MiB, send, sized } from "./limit.ts";

const options = { args: ["--mode", "user"] };
const as = (visitor: string) => ({ [VISITOR_HEADER]: visitor });
const message = (input: string, background = false) => JSON.stringify({ model: "agent", input, background });

/** A quota for one visitor, and its twin for everyone, which a new visitor for each action runs into. */
function quota(
  noun: string,
  limits: { each: number; all: number },
  act: (devui: Devui, headers: object) => Promise<unknown>,
): Limit[] {
  return Object.entries(limits).map(([who, under]) => ({
    name: `${who === "each" ? "a visitor" : "all visitors"}: ${noun}`,
    under,
    past: under + 1,
    refusal: new RegExp(`429 .* ${under} `),
    options,
    async prepare(devui, count) {
      const next = (index: number) => act(devui, as(who === "each" ? "ann" : `guest ${index}`));
      for (let index = 1; index < count; index++) await next(index);
      return () => next(count);
    },
  }));
}

export const VISITOR_LIMITS: Limit[] = [
  {
    name: "a visitor: bytes of a request",
    under: 8 * MiB,
    past: 8 * MiB + 1,
    refusal: /413 .*8 MiB/,
    options,
    prepare(devui, bytes) {
      const body = sized({ model: "agent", input: "@" }, bytes, "Some words. ");
      return () => complete(devui, body, as("ann"));
    },
  },
  ...quota("runs in progress", { each: 4, all: 32 }, (devui, headers) =>
    send(devui, "/v1/responses", message("delay=10000", true), headers),
  ),
  ...quota("messages a minute", { each: 30, all: 300 }, (devui, headers) => complete(devui, message("Hi"), headers)),
  ...quota("requests a minute", { each: 600, all: 6000 }, (devui, headers) =>
    send(devui, "/chat/entities", undefined, headers),
  ),
  {
    name: "all visitors: MiB in a store of 8",
    under: 7,
    past: 8,
    refusal: /507 .*storage is full/,
    options: { args: [...options.args, "--max-store-size", "8MB"] },
    async prepare(devui, count) {
      for (let i = 0; i < count; i++)
        await send(devui, "/v1/conversations", sized({ items: [{ role: "user", content: `${i}@` }] }, MiB));
      return () => complete(devui, message("Hi"));
    },
  },
];
