export type { AgentEvent, HumanRequest, WorkflowEvent } from "../protocol/events.ts";
export type { FilePart, Message, Part, ReasoningPart, TextPart, ToolCall, ToolResult } from "../protocol/message.ts";
export { textMessage, textOf } from "../protocol/message.ts";
export type { Usage } from "../protocol/usage.ts";
export type { SavedCheckpoint } from "../protocol/worker.ts";
export { Agent } from "./agent/agent.ts";
export type { AgentCall, ChatCall, ExecutorCall, Middleware, ToolInvocation } from "./agent/middleware.ts";
export { MiddlewareTermination } from "./agent/middleware.ts";
export type { AgentInput, AgentOptions, AgentRunOptions, AgentTelemetryOptions } from "./agent/options.ts";
export type { AgentResult } from "./agent/result.ts";
export { type Tool, type ToolContext, ToolError, type ToolOptions, tool } from "./agent/tool.ts";
export type { ToolSource } from "./agent/tool-source.ts";
export { type CleanupHook, registerCleanup } from "./cleanup.ts";
export { type AdoptedAgent, adopt } from "./frameworks/adopt.ts";
export type { AgentFunction, FunctionContext } from "./frameworks/recognise.ts";
export { type McpOptions, mcp } from "./mcp/mcp.ts";
export { type AzureOptions, azureModel, type EntraCredential } from "./models/azure.ts";
export type { LanguageModel, Model, ModelReply, ModelSettings } from "./models/model.ts";
export { type OfflineReply, type OfflineTurn, offlineModel } from "./models/offline.ts";
export { type ConcurrentOptions, concurrent } from "./orchestrations/concurrent.ts";
export { type GroupChatOptions, type GroupChatState, groupChat } from "./orchestrations/group-chat.ts";
export { type HandoffOptions, handoff } from "./orchestrations/handoff.ts";
export { type MagenticOptions, magentic } from "./orchestrations/magentic.ts";
export { type SequentialOptions, sequential } from "./orchestrations/sequential.ts";
export type { RunStream } from "./run-stream.ts";
export { ValidationError } from "./schema.ts";
export type { TelemetryOptions } from "./telemetry/telemetry.ts";
export { type AgentExecutorOptions, agentExecutor } from "./workflow/agent-executor.ts";
export { WorkflowBuilder, type WorkflowOptions } from "./workflow/builder.ts";
export { CheckpointStore, FileCheckpointStore, MemoryCheckpointStore } from "./workflow/checkpoint-stores.ts";
export { CheckpointError } from "./workflow/checkpointer.ts";
export {
  type AgentRequest,
  type AgentResponse,
  agentResponse,
  type ChatInput,
  chatMessages,
} from "./workflow/conversation.ts";
export type { WorkflowResult, WorkflowRunOptions } from "./workflow/cycle.ts";
export { type Executor, type ExecutorContext, type ExecutorOptions, executor } from "./workflow/executor.ts";
export { WorkflowBuildError } from "./workflow/graph.ts";
export type { WorkflowTelemetryOptions } from "./workflow/spans.ts";
export type { State } from "./workflow/state.ts";
export type { Step } from "./workflow/step.ts";
export {
  type SubWorkflowOptions,
  type SubWorkflowRequest,
  type SubWorkflowResponse,
  workflowExecutor,
} from "./workflow/sub-workflow.ts";
export { WorkflowConvergenceError } from "./workflow/supersteps.ts";
export type { ResumeOptions, Workflow } from "./workflow/workflow.ts";
export type { WorkflowAgent } from "./workflow/workflow-agent.ts";
