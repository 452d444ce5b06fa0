// Checks what a run is given and turns it into a first state. Nothing has run when one of these throws.
import { CHECKPOINT_VERSION, mergeBodies } from "../../protocol/checkpoint.ts";
import { isObject } from "../../protocol/json.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { INTERNAL_SOURCE } from "../../protocol/workflow.ts";
import { invalid, parse, ValidationError } from "../schema.ts";
import { parseAnswer } from "./answers.ts";
import type { Beginning } from "./cycle.ts";
import { type Envelope, pack, unpack } from "./envelope.ts";
import type { Graph } from "./graph.ts";
import { judge, judgeInList } from "./judge.ts";
import { RunState } from "./run-state.ts";
import { checkSignature } from "./signature.ts";

const toExecutor = (id: string, value: unknown): Envelope => ({
  source: INTERNAL_SOURCE + id,
  target: id,
  ...pack(value),
});

export async function fromInput({ start }: Graph, input: unknown): Promise<Beginning> {
  if (start.input) await parse(start.input, input, `input for "${start.id}"`);
  const state = new RunState();
  state.queue.push(toExecutor(start.id, input));
  return { state, chain: [], added: "input" };
}

export async function fromCheckpoint(
  graph: Graph,
  chain: readonly SavedCheckpoint[],
  answers: Record<string, unknown> = {},
): Promise<Beginning> {
  checkChain(chain);
  const saved = mergeBodies(chain);
  checkSignature(graph, saved.signature);
  const state = new RunState(chain.at(-1)?.superstep, saved);
  for (const envelope of state.queue.filter(({ edited }) => edited)) await checkEdited(graph, envelope);

  for (const [id, answer] of Object.entries(answers)) {
    const pending = state.requests.values.get(id);
    if (!pending) throw new ValidationError(`No request with the id "${id}" is waiting for an answer.`, id);
    await parseAnswer(graph, pending, answer);
    state.requests.delete(id);
    state.queue.push({ ...toExecutor(pending.executor, answer), answers: pending });
  }
  const added = Object.keys(answers).length > 0 ? "answers" : undefined;
  return { state, chain: [...chain], session: saved.session, added };
}

function checkChain(chain: readonly SavedCheckpoint[]): void {
  if (chain.length === 0) throw new ValidationError("There is no checkpoint to go on from.", "checkpoints");
  for (const [index, { id, parentId, body }] of chain.entries()) {
    if (!isObject(body) || body.version !== CHECKPOINT_VERSION) {
      throw new ValidationError(`The checkpoint "${id}" was not saved by a workflow of this version.`, "checkpoints");
    }
    if ((parentId ?? undefined) !== chain[index - 1]?.id) {
      throw new ValidationError(
        `The checkpoint "${id}" must come right after its parent, "${parentId}".`,
        "checkpoints",
      );
    }
  }
}

/** An edited message that no target takes would only be dropped, so it is refused instead. */
async function checkEdited(graph: Graph, envelope: Envelope): Promise<void> {
  const value = unpack(envelope);
  if (envelope.answers) return void (await parseAnswer(graph, envelope.answers, value));
  const trials = (graph.outgoing.get(envelope.source) ?? []).flatMap((group) =>
    group.targets
      .filter(({ id }) => envelope.target === undefined || id === envelope.target)
      .map(async (target) => {
        const { issues } = await (group.type === "FanInEdgeGroup"
          ? judgeInList(target, group, envelope)
          : judge(target, value));
        if (issues) throw invalid(issues, `message for "${target.id}"`);
      }),
  );
  if (trials.length > 0) await Promise.any(trials).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
}
