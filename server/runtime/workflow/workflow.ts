import type { EntityInfo } from "../../protocol/entity.ts";
import type { WorkflowEvent } from "../../protocol/events.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { KIND, nextStepId } from "../entity.ts";
import { type RunStream, streamRun } from "../run-stream.ts";
import { jsonSchemaOf } from "../schema.ts";
import { fromCheckpoint, fromInput } from "./beginning.ts";
import { loadChain } from "./checkpoint-stores.ts";
import type { CheckpointSink } from "./checkpointer.ts";
import { takesChat } from "./conversation.ts";
import { type Beginning, runCycle, type WorkflowResult, type WorkflowRunOptions } from "./cycle.ts";
import { definitionText } from "./definition.ts";
import type { Undeclared } from "./executor.ts";
import type { Graph } from "./graph.ts";
import { WorkflowAgent } from "./workflow-agent.ts";

/** The `checkpoints` of a result, or the id of one in the store. */
export type ResumePoint = readonly SavedCheckpoint[] | string;

export interface ResumeOptions extends WorkflowRunOptions {
  /** By request id. Requests that are left out stay open. */
  answers?: Record<string, unknown>;
}

export interface WorkflowExtras {
  name?: string;
  starters?: string[];
  checkpoints?: CheckpointSink;
}

/** An immutable definition. Each run has its own state, so any number can go on at once. */
export class Workflow<Input = Undeclared> {
  readonly [KIND] = "workflow";
  readonly id: string;
  readonly name: string;
  /** Its id in another workflow. */
  readonly stepId: string;

  /** Use a WorkflowBuilder. */
  constructor(
    readonly graph: Graph,
    /** What the build found doubtful. */
    readonly warnings: string[],
    private readonly extras: WorkflowExtras,
  ) {
    this.id = graph.id;
    this.name = graph.name;
    this.stepId = extras.name ?? nextStepId("workflow");
  }

  async run(input: Input, options: WorkflowRunOptions = {}): Promise<WorkflowResult> {
    return this.#runFrom(await fromInput(this.graph, input), options);
  }

  stream(input: Input, options: WorkflowRunOptions = {}): RunStream<WorkflowEvent, WorkflowResult> {
    return streamRun(options, (streaming) => this.run(input, streaming));
  }

  /** Goes on from any checkpoint, any number of times. */
  async resume(from: ResumePoint, options: ResumeOptions = {}): Promise<WorkflowResult> {
    const chain =
      typeof from === "string" ? await loadChain(options.checkpoints ?? this.extras.checkpoints, from) : from;
    return this.#runFrom(await fromCheckpoint(this.graph, chain, options.answers), options);
  }

  resumeStream(from: ResumePoint, options: ResumeOptions = {}): RunStream<WorkflowEvent, WorkflowResult> {
    return streamRun(options, (streaming) => this.resume(from, streaming));
  }

  /** Throws the ValidationError that `run` would, and runs nothing. */
  async checkInput(input: unknown): Promise<void> {
    await fromInput(this.graph, input);
  }

  /** Throws the ValidationError that `resume` would, and runs nothing. */
  async checkResume(chain: readonly SavedCheckpoint[], answers?: Record<string, unknown>): Promise<void> {
    await fromCheckpoint(this.graph, chain, answers);
  }

  /** This workflow with an agent's interface. Its start must take chat messages. */
  asAgent(options?: { name?: string; description?: string }): WorkflowAgent {
    return new WorkflowAgent(this as Workflow, options);
  }

  describe(): EntityInfo {
    const { description, start } = this.graph;
    const inputSchema = start.input ? (jsonSchemaOf(start.input) ?? {}) : { type: "string" };
    return {
      kind: "workflow",
      // Without one, the DevUI shows the name of its file rather than the generated one.
      name: this.extras.name,
      description,
      starters: this.extras.starters,
      offlineModel: usesOfflineModel(this.graph),
      inputSchema: takesChat(start) ? undefined : inputSchema,
      definition: JSON.parse(definitionText(this.graph)) as JsonObject,
    };
  }

  #runFrom(beginning: Beginning, options: WorkflowRunOptions): Promise<WorkflowResult> {
    return runCycle(this.graph, beginning, { ...options, checkpoints: options.checkpoints ?? this.extras.checkpoints });
  }
}

const usesOfflineModel = ({ executors }: Graph): boolean =>
  [...executors.values()].some(({ offlineModel, graph }) => offlineModel || (graph && usesOfflineModel(graph)));
