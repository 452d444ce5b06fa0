#!/usr/bin/env node
import { Command } from "commander";
import { VERSION } from "../protocol/version.ts";
import { addDebugCommands } from "./commands/index.ts";
import { addInitCommand } from "./init-command.ts";
import { addServeCommand } from "./serve-command.ts";

// A reader such as `head` may leave early. The work goes on without it.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const program = new Command("devui")
  .description("Run and debug AI agents and workflows.")
  .version(VERSION, "--version")
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for the options.");

addServeCommand(program);
addInitCommand(program);
addDebugCommands(program);

await program.parseAsync().catch((error: Error) => program.showHelpAfterError(false).error(`devui: ${error.message}`));
