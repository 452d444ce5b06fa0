import { readdirSync, readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { Devui, type DevuiOptions } from "../../server/testing/devui.ts";

export { type Devui, expect };

const ENTITIES = new URL("entities/", import.meta.url);

/** The entities beside the tests, which a server gets unless it is given `files` or a `dir`. */
const testEntities = () =>
  Object.fromEntries(readdirSync(ENTITIES).map((name) => [name, readFileSync(new URL(name, ENTITIES))]));

export const test = base.extend<{ launch(options?: DevuiOptions): Promise<Devui> }>({
  /** Starts the built command. It ends with the test, which fails if a page threw or ran into the CSP. */
  async launch({ context }, use) {
    const servers: Devui[] = [];
    const problems: string[] = [];
    context.on("weberror", (error) => problems.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) problems.push(message.text());
    });
    await use(async (options = {}) => {
      const devui = await Devui.start({ files: options.dir ? {} : testEntities(), ...options });
      servers.push(devui);
      return devui;
    });
    await Promise.all(servers.map((devui) => devui.close()));
    expect(problems).toEqual([]);
  },
});

export const messageBoxOf = (page: Page) => page.getByRole("textbox", { name: "Message" });
export const conversationOf = (page: Page) => page.getByRole("log", { name: "Conversation" });

/** Sends a message once the turn before it is over. */
export async function send(page: Page, text: string): Promise<void> {
  await messageBoxOf(page).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click();
}

/** Has the `puppet` agent give these replies. Each is a list of steps; see entities/puppet.ts. */
export async function play(page: Page, ...replies: object[][]): Promise<void> {
  // The script shows in the conversation too, so it is encoded, and cannot pass for what it should produce.
  await send(page, `script:${Buffer.from(JSON.stringify(replies)).toString("base64")}`);
}
