// Only the flags are defined here. Each command's code loads when it is used, so that serving starts no slower.
import { type Command, InvalidArgumentError, Option } from "commander";

const dataDir = () => new Option("--data-dir <dir>", "where conversations and traces are kept").default(".devui");
const tools = (text: string) => new Option("--tools <mode>", text).choices(["real", "recorded"]);

function positive(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999999.");
}

export function addDebugCommands(program: Command): void {
  program
    .command("run")
    .description("run an entity once, stream its answer and print its spans")
    .argument("<entity>", "its path, or its id in . or ./agents")
    .argument("<input>", "a message, JSON for a workflow, or - to read it from standard input")
    .option("--answer <value>", "answer the next question with this (repeatable)", (value, earlier: string[] = []) => [
      ...earlier,
      value,
    ])
    .option("--save <name>", "save the run as a test beside the entity")
    .addOption(tools("how the saved test treats tools").default("recorded"))
    .option("--json", "print the finished run as JSON")
    .addOption(dataDir())
    .action(async (entity, input, flags) => (await import("./run.ts")).runCommand(entity, input, flags));

  program
    .command("test")
    .description("replay saved runs on today's code, without a model")
    .argument("[paths...]", "folders or recordings", ["."])
    .option("-u, --update", "accept what differs, by writing it into the recordings")
    .addOption(tools("override what each recording says"))
    .option("--junit <file>", "also write a JUnit report")
    .option("--timeout <seconds>", "limit for each recording", positive, 30)
    .action(async (paths, flags) => (await import("./test.ts")).testCommand(paths, flags));

  program
    .command("traces")
    .description("list stored runs, or show one")
    .argument("[run]", 'a run\'s id or its end, a trace id, "last" or "failed"')
    .argument("[span]", "the id of a span, to see its content")
    .option("--entity <id>", "list only this entity's runs")
    .option("--failed", "list only runs in which something failed")
    .option("--limit <count>", "how many runs to list", positive, 20)
    .option("--json", "print JSON")
    .addOption(dataDir())
    .action(async (run, span, flags) => (await import("./traces.ts")).tracesCommand(run, span, flags));

  program
    .command("import")
    .description("store traces, logs and metrics from OTLP files")
    .argument("<files...>", "OTLP/JSON, JSON Lines or protobuf, gzipped or not")
    .addOption(dataDir())
    .action(async (files, flags) => (await import("./import.ts")).importCommand(files, flags));

  program
    .command("mcp")
    .description("let a coding assistant read stored runs, over stdio")
    .addOption(dataDir())
    .action(async (flags) => (await import("./mcp.ts")).mcpCommand(flags));
}
