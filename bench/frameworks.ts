// What the DevUI adds to another framework's agent, against calling it directly with its telemetry on.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { FRAMEWORK_ENV, FRAMEWORKS, startWith } from "../server/testing/frameworks.ts";
import { elapsedMs, median, report } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const OTEL = ["api", "sdk-trace-base", "context-async-hooks"].map((name) => `@opentelemetry/${name}`);

/** Each defines `turn`, which streams one reply to its end, as the framework's documentation has it. */
const DIRECT: Record<string, string> = {
  "AI SDK 6": `
    const turn = async (prompt) => drain((await agent.stream({ prompt, experimental_telemetry: { isEnabled: true } })).fullStream);`,
  "AI SDK 7": `
    (await import("ai")).registerTelemetry(new (await import("@ai-sdk/otel")).OpenTelemetry());
    const turn = async (prompt) => drain((await agent.stream({ prompt })).fullStream);`,
  "OpenAI Agents SDK": `
    const sdk = await import("@openai/agents");
    const { OpenInferenceTracingProcessor } = await import("@arizeai/openinference-instrumentation-openai-agents");
    sdk.setTraceProcessors([new OpenInferenceTracingProcessor()]);
    const turn = async (prompt) => drain(await sdk.run(agent, prompt, { stream: true }));`,
  "LangGraph.js": `
    const { LangChainInstrumentation } = await import("@arizeai/openinference-instrumentation-langchain");
    new LangChainInstrumentation().manuallyInstrument(await import("@langchain/core/callbacks/manager"));
    const turn = async (prompt) => drain(await agent.stream({ messages: [["user", prompt]] }, { streamMode: "messages" }));`,
};

const directProgram = (name: string): string => `
  import { context, trace } from "@opentelemetry/api";
  import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
  import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
  import { agent } from "./a.mjs";
  // Spans are recorded and then dropped, so this side pays for no export.
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  trace.setGlobalTracerProvider(new BasicTracerProvider());
  const drain = async (stream) => { for await (const _ of stream); };
  ${DIRECT[name]}
  process.on("message", (prompt) => turn(prompt).then(() => process.send("done")));`;

const CASES = [
  { label: "turn with one tool call", prompt: "tools=1 tokens=20", warm: 60, runs: 61, slackMs: 5 },
  { label: "20,000 streamed tokens", prompt: "tokens=20000", warm: 1, runs: 3, slackMs: 0 },
];

for (const [name, framework] of Object.entries(FRAMEWORKS)) {
  const files = { "a.mjs": framework.source(), "_direct.mjs": directProgram(name) };
  const devui = await startWith({ ...framework, packages: [...framework.packages, ...OTEL] }, { files });
  const env = { ...FRAMEWORK_ENV, OPENAI_BASE_URL: devui.model.url };
  const direct = fork(join(devui.project.dir, "_direct.mjs"), { env, execArgv: [] });
  try {
    for (const { label, prompt, warm, runs, slackMs } of CASES) {
      const [alone, through]: number[][] = [[], []];
      // Taking turns, both sides meet the same load on the machine.
      for (let i = 0; i < warm + runs; i++) {
        alone.push(await elapsedMs(() => direct.send(prompt) && once(direct, "message")));
        through.push(await elapsedMs(() => respond(devui, "a", prompt)));
      }
      const [aloneMs, throughMs] = [alone, through].map((samples) => median(samples.slice(warm)));
      const limitMs = aloneMs + Math.max(slackMs, aloneMs / 4);
      report(`${name}: ${label}, directly`, aloneMs, "ms");
      report(`${name}: ${label}, through the DevUI`, throughMs, "ms", `under ${limitMs.toFixed(1)}`);
    }
  } finally {
    direct.kill("SIGKILL");
    await devui.close();
  }
}
