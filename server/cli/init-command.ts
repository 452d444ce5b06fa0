import type { Command } from "commander";
import { Refusal } from "../protocol/failure.ts";

const STARTERS = ["weather", "ticket_triage"];

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a starter agent and workflow, which run without a key")
    .argument("[dir]", "folder to write them to", "agents")
    .option("--sample <ids...>", "write these samples instead")
    .option("--list", "list the samples")
    .action(async (dir: string, { sample: ids = STARTERS, list }) => {
      const { addSample, listSamples } = await import("../catalog/samples.ts");
      if (list) {
        for (const { id, kind, description } of listSamples()) console.log(id.padEnd(20), kind.padEnd(9), description);
        return;
      }
      for (const id of ids) {
        try {
          console.log(`Wrote ${addSample(id, dir)}`);
        } catch (error) {
          if (!(error instanceof Refusal && error.code === "sample_exists")) throw error;
          console.log(error.message);
        }
      }
      console.log(`\nNext: npx devui ${/\s/.test(dir) ? `"${dir}"` : dir} --tracing`);
    });
}
