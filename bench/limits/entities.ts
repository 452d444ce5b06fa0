// What an entity's own code may do.
import { agentFile } from "../../server/testing/project.ts";
import { command, type Limit, MiB, oneStepWorkflow, sized, succeed } from "./limit.ts";

/** Runs an entity that is made for the size. */
const running =
  (fileFor: (size: number) => string, input: string | { value: unknown } = { value: 0 }): Limit["prepare"] =>
  (devui, size) => {
    devui.project.write({ "subject.ts": fileFor(size) });
    return async () => succeed(devui, await devui.begin("subject", input));
  };

const textOf = (bytes: number) => `"".padEnd(${bytes}, "Some words. ")`;
const sleeping = (seconds: number) => `new Promise((resolve) => setTimeout(resolve, ${seconds * 1000}, true))`;

export const ENTITY_LIMITS: Limit[] = [
  {
    name: "entity: bytes of a tool's result",
    under: 32 * MiB,
    past: 32 * MiB + 1,
    refusal: /over 32 MiB/,
    prepare: running((bytes) => agentFile(`() => ${textOf(bytes)}`), "tools=1"),
  },
  {
    name: "entity: bytes of a checkpoint",
    under: 127 * MiB,
    past: 128 * MiB,
    refusal: /more than 128 MiB/,
    prepare: running((bytes) => oneStepWorkflow(`ctx.state.set("text", ${textOf(bytes)})`)),
  },
  {
    name: "entity: bytes of an event",
    under: 127 * MiB,
    past: 128 * MiB,
    refusal: /more than 128 MiB/,
    prepare: running((bytes) => oneStepWorkflow(`ctx.emit("text", ${textOf(bytes)})`)),
  },
  {
    name: "entity: levels of nesting in state",
    under: 200,
    past: 201,
    refusal: /nesting deeper than 200/,
    prepare: running((levels) => oneStepWorkflow(`ctx.state.set("deep", ${"[".repeat(levels)}${"]".repeat(levels)})`)),
  },
  {
    name: "entity: supersteps",
    under: 100,
    past: 101,
    refusal: /100 supersteps/,
    prepare: running((count) => oneStepWorkflow(`if (n + 1 < ${count}) ctx.send(n + 1)`)),
  },
  {
    name: "entity: seconds to check input",
    under: 9,
    past: 11,
    refusal: /more than 10 s/,
    // A second worker gets a turn.
    waitMs: 20_000,
    prepare: running((seconds) => oneStepWorkflow("", { input: `z.any().refine(() => ${sleeping(seconds)})` })),
  },
  {
    name: "entity: seconds to load",
    under: 58,
    past: 62,
    refusal: /more than 60 s/,
    waitMs: 60_000,
    prepare: running((seconds) => oneStepWorkflow("", { prelude: `await ${sleeping(seconds)};` })),
  },
  {
    name: "recording: bytes",
    under: 64 * MiB,
    past: 64 * MiB + 1,
    refusal: /over 64 MiB/,
    prepare(devui, bytes) {
      const recording = { devuiRecording: 1, entity: "sink", input: { kind: "value", value: "@" }, calls: [] };
      const whole = { ...recording, route: [["start"]], status: "completed", output: [] };
      devui.project.write({ "sink.big.recording.json": sized(whole, bytes, "Some words. ") });
      return () => command(devui, "test", "agents");
    },
  },
];
