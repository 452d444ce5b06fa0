import { randomUUID } from "node:crypto";
import type { Agent, FunctionTool, Runner } from "@openai/agents";
import { context, type Span } from "@opentelemetry/api";
import { REJECTED } from "../../../protocol/history.ts";
import { type JsonObject, toText } from "../../../protocol/json.ts";
import { type Tool, ToolError } from "../../agent/tool.ts";
import { shared } from "../../entity.ts";
import { Packages } from "../../packages.ts";
import { conversationOf, type Driver, type DriverTurn, tracedBy, unsupported } from "../driver.ts";
import { following } from "../following-context.ts";
import { type TurnTracing, turnTracerProvider } from "../tracing.ts";
import { createRelay, failureIn, toCall, toItems } from "./items.ts";

const SDK = "@openai/agents";
const INSTRUMENTATION = "@arizeai/openinference-instrumentation-openai-agents";

type Sdk = typeof import("@openai/agents");
type Instrumentation = typeof import("@arizeai/openinference-instrumentation-openai-agents");

export async function driveOpenAiAgent(agent: Agent): Promise<Driver> {
  const packages = new Packages();
  const version = packages.expect(SDK, "An agent of the OpenAI Agents SDK");
  if (!/^0\.([3-9]|\d\d+)\./.test(version)) {
    throw unsupported("OpenAI Agents SDK", version, "versions from 0.3 and before 1.0 are", `${SDK}@0`);
  }
  packages.followFormatOf(SDK);
  const sdk = await packages.load<Sdk>(SDK);
  const team = teamOf(agent);
  const tools = new Map([...team].flatMap((member) => member.tools).map((tool) => [tool.name, tool]));

  async function begin({ resume, ...turn }: DriverTurn) {
    if (!resume) {
      // After a handoff the conversation stays with whoever spoke last.
      const speaker = turn.history.findLast(({ role }) => role === "assistant")?.author;
      const first = [...team].find(({ name }) => name === speaker) ?? agent;
      return { first, input: conversationOf(turn).flatMap(toItems) };
    }
    const { state, speaker } = resume.state as { state: string; speaker: string };
    const input = await sdk.RunState.fromString(agent, state);
    // The spans from before the pause have ended. Older versions cannot forget them.
    input.clearTrace?.();
    for (const item of input.getInterruptions()) {
      if (resume.answers[toCall(item).id] === true) input.approve(item);
      else input.reject(item, { message: `Error: ${REJECTED}` });
    }
    return { first: [...team].find(({ name }) => name === speaker) ?? agent, input };
  }

  return {
    info: {
      kind: "agent",
      framework: `OpenAI Agents SDK ${version}`,
      description: agent.handoffDescription || undefined,
      model: (typeof agent.model === "string" && agent.model) || undefined,
      instructions: typeof agent.instructions === "string" ? agent.instructions : undefined,
    },
    tools: [...tools.values()].filter((tool) => tool.type === "function").map((tool) => toTool(sdk, tool)),
    ...(await tracedBy(packages, INSTRUMENTATION)),
    async run(turn) {
      const { first, input } = await begin(turn);
      const runner = new sdk.Runner({ groupId: turn.conversationId, tracing: { includeTaskAndTurnSpans: false } });
      const currentSpan =
        turn.tracing && instrument(sdk, await packages.load<Instrumentation>(INSTRUMENTATION), runner, turn.tracing);
      const result = await context.with(currentSpan ? following(context.active(), currentSpan) : context.active(), () =>
        runner.run(first, input, { stream: true, signal: turn.signal }),
      );
      const relay = createRelay(first.name, turn.emit);
      let lastItem: string | undefined;
      for await (const event of result) {
        relay(event);
        if (event.type === "run_item_stream_event") lastItem = event.name;
      }
      await result.completed;
      turn.signal.throwIfAborted();

      const requests = result.interruptions.map((item) => {
        const call = toCall(item);
        return { kind: "approval" as const, id: call.id, call, author: item.agent.name };
      });
      // With `toolUseBehavior`, a tool's result is the reply, and no model says it.
      if (requests.length === 0 && lastItem === "tool_output" && result.finalOutput) {
        const text = toText(result.finalOutput);
        turn.emit({ type: "text_delta", partId: randomUUID(), text, author: result.lastAgent?.name });
      }
      if (requests.length === 0)
        return { value: typeof result.finalOutput === "string" ? undefined : result.finalOutput };
      return { pause: { requests, state: { state: result.state.toString(), speaker: result.lastAgent?.name ?? "" } } };
    },
  };
}

/** The agent and all that it can hand off to. */
function teamOf(first: Agent): Set<Agent> {
  const team = new Set([first]);
  for (const member of team) {
    for (const handoff of member.handoffs) team.add(("onInvokeHandoff" in handoff ? handoff.agent : handoff) as Agent);
  }
  return team;
}

/** Returns a way to find the span that the SDK is in. */
function instrument(
  sdk: Sdk,
  { OpenInferenceTracingProcessor }: Instrumentation,
  runner: Runner,
  { isForPanel }: TurnTracing,
): () => Span | undefined {
  const processor = shared("openai-agents-processor", () => {
    const created = new OpenInferenceTracingProcessor({ tracerProvider: turnTracerProvider });
    sdk.addTraceProcessor(created);
    return created;
  });
  const { otelSpans } = processor as unknown as { otelSpans?: Map<string | undefined, Span> };
  const currentSpan = () => otelSpans?.get(sdk.getCurrentSpan()?.spanId);
  // The instrumentation leaves out the id that ties a tool's span to its call in the chat.
  runner.on("agent_tool_start", (_context, _agent, _tool, { toolCall }) => {
    const callId = (toolCall as { callId?: string }).callId;
    currentSpan()?.setAttributes({ "gen_ai.tool.call.id": callId });
  });
  // Many switch the SDK's tracing off to stop its upload. It comes back for the panel alone.
  if (isForPanel && sdk.getGlobalTraceProvider().createTrace({}) instanceof sdk.NoopTrace) {
    sdk.setTraceProcessors([processor]);
    sdk.setTracingDisabled(false);
  }
  return currentSpan;
}

function toTool(sdk: Sdk, { name, description, parameters, invoke }: FunctionTool<unknown, never>): Tool {
  const { $schema, ...schema } = parameters as unknown as JsonObject;
  return {
    name,
    description,
    parameters: schema,
    async execute(args, { signal }) {
      const result = await invoke(new sdk.RunContext({}), JSON.stringify(args), { signal });
      const failure = failureIn(result);
      if (failure) throw new ToolError(failure.message);
      return result;
    },
  };
}
