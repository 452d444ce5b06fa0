import { randomUUID } from "node:crypto";
import { checkOptions, type KeysOf } from "../check-options.ts";
import { definitionText } from "./definition.ts";
import { type Executor, idOf, type StepRef } from "./executor.ts";
import {
  type Condition,
  type Graph,
  type GroupDraft,
  groupsBySource,
  identifyGroup,
  internalGroup,
  type Selector,
  WorkflowBuildError,
} from "./graph.ts";
import { failWithEvent, Spans, type WorkflowTelemetryOptions, workflowAttributes } from "./spans.ts";
import {
  type AllFollow,
  type Chain,
  type Follows,
  type MessageFrom,
  type MessageOn,
  type SentBy,
  type Step,
  type TakenBy,
  type Takes,
  toExecutor,
} from "./step.ts";
import { validate } from "./validate.ts";
import { Workflow, type WorkflowExtras } from "./workflow.ts";

export interface WorkflowOptions<Start extends Step = Step> extends WorkflowExtras {
  description?: string;
  start: Start;
  /** Supersteps without a pause before the run fails. Default 100. */
  maxIterations?: number;
  /** Whose outputs are results. Once this or `intermediateFrom` is given, the outputs of others are hidden. */
  outputFrom?: StepRef[] | "all";
  intermediateFrom?: StepRef[] | "all" | "all_other";
  telemetry?: WorkflowTelemetryOptions;
}

const OPTIONS: KeysOf<WorkflowOptions> = {
  name: true,
  description: true,
  start: true,
  maxIterations: true,
  outputFrom: true,
  intermediateFrom: true,
  starters: true,
  checkpoints: true,
  telemetry: true,
};

export class WorkflowBuilder<Start extends Step = Step> {
  readonly #options: WorkflowOptions<Start>;
  readonly #steps = new Map<Step, Executor>();
  readonly #groups: GroupDraft[] = [];

  constructor(options: WorkflowOptions<Start>) {
    if (!options?.start)
      throw new WorkflowBuildError("STRUCTURE", "A workflow needs a start: new WorkflowBuilder({ start }).");
    checkOptions("A workflow", options, OPTIONS);
    this.#options = options;
    this.#resolve(options.start);
  }

  /** Delivers what `target` can take, and only when `when` holds. */
  addEdge<Source extends Step, Target extends Step>(
    source: Source,
    target: Target & NoInfer<Follows<Target, Source>>,
    options: { when?: Condition<MessageOn<Source, Target>> } = {},
  ): this {
    checkOptions("addEdge()", options, { when: true });
    return this.#add("SingleEdgeGroup", [source], [target], { conditions: [options.when] });
  }

  addChain<const Steps extends readonly Step[]>(steps: Steps & NoInfer<Chain<Steps>>): this {
    if (steps.length < 2) throw new WorkflowBuildError("STRUCTURE", "A chain needs at least two steps.");
    for (let index = 1; index < steps.length; index++) this.#add("SingleEdgeGroup", [steps[index - 1]], [steps[index]]);
    return this;
  }

  /** Delivers to every target that can take the message, or to those that `select` returns. */
  addFanOut<Source extends Step, const Targets extends readonly Step[]>(
    source: Source,
    targets: Targets & NoInfer<AllFollow<Targets, Source>>,
    options: { select?: Selector<MessageFrom<Source>> } = {},
  ): this {
    checkOptions("addFanOut()", options, { select: true });
    return this.#add("FanOutEdgeGroup", [source], targets, options);
  }

  /** Waits until every source has sent, then delivers one list. */
  addFanIn<Source extends Step, Target extends Step>(
    sources: readonly Source[],
    target: Target & NoInfer<Takes<Target, SentBy<Source>[]>>,
  ): this {
    return this.#add("FanInEdgeGroup", sources, [target]);
  }

  /** Delivers to the first case that holds. The default is the one without `when`. */
  addSwitch<Source extends Step, const Targets extends readonly Step[]>(
    source: Source,
    cases: {
      [Index in keyof Targets]: {
        when?: Condition<MessageFrom<Source>>;
        to: Targets[Index] & NoInfer<Follows<Targets[Index], Source>>;
      };
    },
  ): this {
    for (const entry of cases) checkOptions("A case of addSwitch()", entry, { when: true, to: true });
    const targets = cases.map(({ to }) => to);
    return this.#add("SwitchCaseEdgeGroup", [source], targets, { conditions: cases.map(({ when }) => when) });
  }

  build(): Workflow<TakenBy<Start>> {
    const { name = `WorkflowBuilder-${randomUUID()}`, description, telemetry, starters, checkpoints } = this.#options;
    const operation = new Spans(telemetry).start("disableWorkflowBuild", "workflow.build", {
      attributes: { "workflow_builder.name": name, "workflow_builder.description": description },
    });
    try {
      operation.addEvent("build.started");
      const graph = this.#toGraph(name);
      const warnings = validate(graph);
      for (const warning of warnings) operation.log("WARN", warning);
      operation.addEvent("build.validation_completed");
      operation.span.setAttributes({ ...workflowAttributes(graph), "workflow.definition": definitionText(graph) });
      operation.addEvent("build.completed");
      return new Workflow(graph, warnings, { name: this.#options.name, starters, checkpoints });
    } catch (error) {
      failWithEvent(operation, error, "build.error", "build.error");
      throw error;
    } finally {
      operation.end();
    }
  }

  #add(type: GroupDraft["type"], from: readonly Step[], to: readonly Step[], rules: Partial<GroupDraft> = {}): this {
    const sources = from.map((step) => this.#resolve(step).id);
    if ([rules.select, ...(rules.conditions ?? [])].some((rule) => rule !== undefined && typeof rule !== "function")) {
      throw new WorkflowBuildError(
        "STRUCTURE",
        `On the edges from "${sources[0]}", when and select must be functions.`,
      );
    }
    this.#groups.push({ type, sources, targets: to.map((step) => this.#resolve(step)), ...rules });
    return this;
  }

  #resolve(step: Step): Executor {
    if (!this.#steps.has(step)) this.#steps.set(step, toExecutor(step));
    return this.#steps.get(step) as Executor;
  }

  #toGraph(name: string): Graph {
    const { start, description, maxIterations = 100, telemetry } = this.#options;
    if (!Number.isInteger(maxIterations) || maxIterations < 1) {
      throw new WorkflowBuildError("STRUCTURE", `maxIterations must be a whole number above 0, not ${maxIterations}.`);
    }
    const executors = new Map<string, Executor>();
    for (const executor of this.#steps.values()) {
      if (executors.has(executor.id)) {
        throw new WorkflowBuildError("STRUCTURE", `Two different steps have the id "${executor.id}". Rename one.`);
      }
      executors.set(executor.id, executor);
    }
    const drafts = [...[...executors.values()].map(internalGroup), ...this.#groups];
    const groups = drafts.map((draft) => identifyGroup(name, draft));
    return {
      id: randomUUID(),
      name,
      description,
      start: this.#resolve(start),
      maxIterations,
      executors,
      groups,
      outgoing: groupsBySource(groups),
      outputKinds: outputKinds([...executors.keys()], this.#options),
      telemetry,
    };
  }
}

function outputKinds(ids: string[], { outputFrom, intermediateFrom }: WorkflowOptions): Graph["outputKinds"] {
  if (!outputFrom && !intermediateFrom) return undefined;
  const refusal = (message: string) => new WorkflowBuildError("OUTPUT_VALIDATION", message);
  const kinds: Graph["outputKinds"] = new Map();
  for (const [kind, option, steps = []] of [
    ["output", "outputFrom", outputFrom],
    ["intermediate", "intermediateFrom", intermediateFrom],
  ] as const) {
    const listed = steps === "all" ? ids : steps === "all_other" ? ids.filter((id) => !kinds.has(id)) : steps.map(idOf);
    for (const id of listed) {
      if (!ids.includes(id)) throw refusal(`${option} names "${id}", which is not in the workflow.`);
      if (kinds.has(id)) throw refusal(`"${id}" is named twice in outputFrom and intermediateFrom.`);
      kinds.set(id, kind);
    }
  }
  if (kinds.size === 0) throw refusal("outputFrom and intermediateFrom are empty, which would hide every output.");
  return kinds;
}
