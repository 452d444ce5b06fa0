import { randomUUID } from "node:crypto";
import type { EntityInfo } from "../../protocol/entity.ts";
import type { AgentEvent, HumanRequest, WorkflowEvent } from "../../protocol/events.ts";
import { openCalls } from "../../protocol/history.ts";
import { type Json, stringify, toText } from "../../protocol/json.ts";
import { type Message, type ToolCall, textMessage } from "../../protocol/message.ts";
import { eventsOf } from "../../protocol/run-view.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { toMessages } from "../agent/agent.ts";
import { type AgentToolOptions, agentTool } from "../agent/agent-tool.ts";
import type { AgentInput, AgentRunOptions } from "../agent/options.ts";
import { type AgentResult, toResult } from "../agent/result.ts";
import type { Tool } from "../agent/tool.ts";
import { KIND } from "../entity.ts";
import { type RunStream, streamRun } from "../run-stream.ts";
import { ValidationError } from "../schema.ts";
import { isAgentResponse, isMessages, spoken, takesChat } from "./conversation.ts";
import type { Workflow } from "./workflow.ts";

export type WorkflowAgentRunOptions = Omit<AgentRunOptions, "answers"> & { answers?: Record<string, unknown> };

/**
 * A workflow that is used like an agent. Its outputs are the reply. A pause ends the reply with a `request_info` call
 * for each request, and the last call carries the checkpoints, so the history is all that the next run needs.
 */
export class WorkflowAgent {
  readonly [KIND] = "agent";
  readonly id: string;
  readonly name: string;
  readonly stepId: string;
  readonly options: { description?: string };

  constructor(
    readonly workflow: Workflow,
    { name = workflow.name, description = workflow.graph.description }: { name?: string; description?: string } = {},
  ) {
    const { start } = workflow.graph;
    if (!takesChat(start)) {
      throw new TypeError(
        `To be an agent, "${workflow.name}" must start with an agent, or "${start.id}" needs input: chatMessages.`,
      );
    }
    this.id = this.name = name;
    this.stepId = name === workflow.name ? workflow.stepId : name;
    this.options = { description };
  }

  async run(
    input: AgentInput,
    { history = [], answers, ...options }: WorkflowAgentRunOptions = {},
  ): Promise<AgentResult> {
    const fresh = toMessages(input);
    const before = [...history, ...fresh];
    const waiting = openCalls(history).filter(({ name }) => name === REQUEST_INFO);
    const messages: Message[] = [];
    const say = (said: Message[]) => {
      messages.push(...said);
      for (const message of said) {
        for (const event of eventsOf([message], randomUUID())) options.onEvent?.({ ...event, author: message.author });
      }
    };
    const onEvent = (event: WorkflowEvent) => {
      if (event.type === "output" || event.type === "intermediate") say(repliesIn(event.data, event.executorId));
      else if (event.type === "usage" || event.type === "warning") options.onEvent?.(event);
    };

    const checkpoints = waiting.at(-1)?.providerData?.workflow?.checkpoints as SavedCheckpoint[] | undefined;
    if (checkpoints && fresh.length > 0) {
      throw new ValidationError(`"${this.name}" is waiting for answers. Pass them as \`answers\`, with no new input.`);
    }
    if (!checkpoints && answers && Object.keys(answers).length > 0) {
      throw new ValidationError(`"${this.name}" is not waiting for an answer.`, Object.keys(answers)[0]);
    }
    const results = waiting.map(({ id, name }) => ({
      type: "tool_result" as const,
      id,
      name,
      output: toText(answers?.[id]),
    }));
    if (checkpoints) messages.push({ role: "tool", parts: results });
    const result = checkpoints
      ? await this.workflow.resume(checkpoints, { ...options, onEvent, answers })
      : await this.workflow.run(spoken(before), { ...options, onEvent });

    const { requests, usage } = result;
    if (requests.length > 0) {
      const calls = requests.map(toCall);
      calls[calls.length - 1].providerData = { workflow: { checkpoints: result.checkpoints as unknown as Json } };
      messages.push({ role: "assistant", parts: calls, author: this.name });
      for (const request of requests) options.onEvent?.({ type: "request", request });
    }
    return toResult(before, { messages, usage, requests, pendingCalls: [] });
  }

  stream(input: AgentInput, options: WorkflowAgentRunOptions = {}): RunStream<AgentEvent, AgentResult> {
    return streamRun(options, (streaming) => this.run(input, streaming));
  }

  asTool(options?: AgentToolOptions): Tool {
    return agentTool(this, options);
  }

  describe(): EntityInfo {
    return { ...this.workflow.describe(), name: this.name, ...this.options };
  }
}

const REQUEST_INFO = "request_info";

const toCall = (request: HumanRequest): ToolCall => ({
  type: "tool_call",
  id: request.id,
  name: REQUEST_INFO,
  arguments: stringify(request),
});

/** An output as assistant messages. */
function repliesIn(output: unknown, author?: string): Message[] {
  const said = isAgentResponse(output) ? output.messages : output;
  const isReplies = isMessages(said) && said.length > 0;
  return isReplies
    ? said.filter(({ role }) => role === "assistant")
    : [{ ...textMessage("assistant", toText(output)), author }];
}
