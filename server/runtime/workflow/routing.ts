import { toFailure } from "../../protocol/failure.ts";
import { DEVUI, type DeliveryStatus } from "../../protocol/workflow.ts";
import { andThen, attempt, type MaybeAsync, mapAll } from "../maybe-async.ts";
import { describeIssues, invalid } from "../schema.ts";
import type { Operation } from "../telemetry/operation.ts";
import { parseAnswer } from "./answers.ts";
import { labelOf } from "./definition.ts";
import { type Envelope, unpack } from "./envelope.ts";
import { type Executor, idOf } from "./executor.ts";
import type { Condition, EdgeGroup } from "./graph.ts";
import type { Delivery } from "./invoke.ts";
import { type Issues, judge, judgeInList } from "./judge.ts";
import { typeOfSchema, typeOfValue } from "./message-type.ts";
import { type WorkflowScope, warn } from "./scope.ts";
import { linksTo } from "./spans.ts";

const MAX_LISTED = 32;

export type Outcome = Delivery[] | Exclude<DeliveryStatus, "delivered">;

/** The checks of each kind of group, in the order of their statuses. It notes every reason on the span. */
export class Routing {
  readonly #notes: Record<string, string[]> = {};

  constructor(
    private readonly scope: WorkflowScope,
    private readonly group: EdgeGroup,
    private readonly envelope: Envelope,
    private readonly operation: Operation,
  ) {}

  decide(): MaybeAsync<Outcome> {
    const { group, envelope } = this;
    if (group.type === "FanOutEdgeGroup") return andThen(this.#select(), (targets) => this.#offer(targets));
    if (group.type === "SwitchCaseEdgeGroup") return andThen(this.#firstCase(0), (target) => this.#offer([target]));
    const [executor] = group.targets;
    if (envelope.target !== undefined && envelope.target !== executor.id) return "dropped target mismatch";
    if (group.type === "FanInEdgeGroup") return this.#join(executor);
    if (envelope.answers) {
      const parsed = parseAnswer(this.scope.graph, envelope.answers, unpack(envelope));
      // A sub-workflow parses its answers itself.
      return parsed.then((answer) => [
        { executor, message: executor.graph ? unpack(envelope) : answer, from: [envelope] },
      ]);
    }
    const when = group.conditions?.[0];
    return andThen(this.#offer([executor]), (outcome): MaybeAsync<Outcome> => {
      if (!when || typeof outcome === "string") return outcome;
      return andThen(this.#test(when, executor), (holds): Outcome => (holds ? outcome : "dropped condition false"));
    });
  }

  #offer(selected: Executor[]): MaybeAsync<Outcome> {
    const { envelope } = this;
    const targets = envelope.target === undefined ? selected : selected.filter(({ id }) => id === envelope.target);
    if (envelope.target !== undefined && targets.length === 0) return "dropped target mismatch";
    return andThen(
      mapAll(targets, (target) => judge(target, unpack(envelope))),
      (verdicts): Outcome => {
        const deliveries: Delivery[] = [];
        for (const [index, verdict] of verdicts.entries()) {
          if (verdict.issues) this.#noteRefusal(targets[index], verdict.issues);
          else deliveries.push({ executor: targets[index], message: verdict.value, from: [envelope] });
        }
        return deliveries.length > 0 ? deliveries : "dropped type mismatch";
      },
    );
  }

  #select(): MaybeAsync<Executor[]> {
    const { select, targets, sources } = this.group;
    if (!select) return targets;
    const ids = targets.map(({ id }) => id);
    return andThen(select(unpack(this.envelope), [...ids]), (choice) => {
      const owner = `The select function of the fan-out from "${sources[0]}"`;
      if (!Array.isArray(choice)) throw new TypeError(`${owner} must return a list of targets.`);
      const chosen = choice.map(idOf);
      const unknown = chosen.find((id) => !ids.includes(id));
      if (unknown !== undefined)
        throw new RangeError(`${owner} chose "${unknown}". Its targets are ${ids.join(", ")}.`);
      this.operation.span.setAttribute(DEVUI.SELECTED, chosen);
      return targets.filter(({ id }) => chosen.includes(id));
    });
  }

  #firstCase(index: number): MaybeAsync<Executor> {
    const { conditions, targets, sources } = this.group;
    const [when, target] = [conditions?.[index], targets[index]];
    const choose = () => {
      this.#note(DEVUI.SELECTED, target.id);
      return target;
    };
    if (!when) return choose();
    return attempt(
      () => this.#test(when, target),
      (holds) => (holds ? choose() : this.#firstCase(index + 1)),
      (error) => {
        const cause = this.operation.describe(toFailure(error));
        warn(
          this.scope,
          `The case from "${sources[0]}" to "${target.id}" threw and counts as false: ${cause}`,
          sources[0],
        );
        return this.#firstCase(index + 1);
      },
    );
  }

  #test(when: Condition, target: Executor): MaybeAsync<boolean> {
    this.#note(DEVUI.CONDITIONS, labelOf(when));
    this.#note(DEVUI.CONDITION_TARGETS, target.id);
    return attempt(
      () => when(unpack(this.envelope)),
      (result) => {
        this.#note(DEVUI.CONDITION_RESULTS, String(Boolean(result)));
        return Boolean(result);
      },
      (error) => {
        this.#note(DEVUI.CONDITION_RESULTS, `threw ${toFailure(error).type}`);
        throw error;
      },
    );
  }

  #join(executor: Executor): MaybeAsync<Outcome> {
    const { envelope, group, operation } = this;
    const { state } = this.scope;
    return andThen(judgeInList(executor, group, envelope), ({ issues }): MaybeAsync<Outcome> => {
      if (issues) {
        this.#noteRefusal(executor, issues);
        return "dropped type mismatch";
      }
      state.buffer(envelope, group.sources, executor.id);
      const awaited = state.awaited(group.sources, executor.id);
      if (awaited.size > 0) {
        const listed: string[] = [];
        for (const source of awaited) if (listed.push(source) === MAX_LISTED) break;
        operation.span.setAttribute(DEVUI.AWAITED_SOURCES, listed);
        operation.span.setAttribute(DEVUI.AWAITED_COUNT, awaited.size);
        return "buffered";
      }
      const from = state.release(group.sources, executor.id);
      operation.span.addLinks(linksTo(from.filter(({ span }) => span !== envelope.span)));
      return andThen(judge(executor, from.map(unpack)), (whole) => {
        if (whole.issues) throw invalid(whole.issues, `list for "${executor.id}"`);
        return [{ executor, message: whole.value, from }];
      });
    });
  }

  #noteRefusal(target: Executor, issues: Issues): void {
    const { operation } = this;
    this.#note(DEVUI.REFUSED_BY, target.id);
    this.#note(DEVUI.EXPECTED_TYPES, typeOfSchema(target.input));
    operation.span.setAttribute(DEVUI.ACTUAL_TYPE, typeOfValue(unpack(this.envelope)));
    operation.setContent(DEVUI.MISMATCH, () =>
      this.#add(DEVUI.MISMATCH, `${target.id}: ${describeIssues(issues)}`).join("\n"),
    );
  }

  #note(key: string, value: string): void {
    this.operation.span.setAttribute(key, [...this.#add(key, value)]);
  }

  #add(key: string, value: string): string[] {
    this.#notes[key] ??= [];
    this.#notes[key].push(value);
    return this.#notes[key];
  }
}
