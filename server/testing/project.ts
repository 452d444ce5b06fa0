import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export type Files = Record<string, string | Uint8Array>;

/** A user's folder, outside the repository, with a space in its path. */
export class Project {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "devui test-")));
  readonly dir = join(this.root, "agents");
  readonly dataDir = join(this.root, ".devui");

  constructor(files: Files = {}) {
    mkdirSync(this.dir);
    this.write(files);
  }

  /** Paths are relative to the entities' folder. */
  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, name)), { recursive: true });
      writeFileSync(join(this.dir, name), content);
    }
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** An agent on the scripted model, whose one tool has this body. `prelude` goes at the top of the file. */
export const agentFile = (
  execute = "({ city }) => ({ city, tempC: 21 })",
  { prelude = "", tool = "", agent = "" } = {},
): string => `
import { Agent, tool } from "agent-devui";
import { z } from "zod";
${prelude}
const getWeather = tool({ name: "get_weather", input: z.object({ city: z.string() }), execute: ${execute}, ${tool} });
export const agent = new Agent({
  name: "tester", instructions: "Report the weather.", model: "openai-compatible/scripted", tools: [getWeather], ${agent}
});
`;
