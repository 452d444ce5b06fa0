import type { StandardSchemaV1 } from "@standard-schema/spec";
import { andThen, type MaybeAsync } from "../maybe-async.ts";
import { jsonSchemaOf } from "../schema.ts";
import { type Envelope, unpack } from "./envelope.ts";
import type { Executor } from "./executor.ts";
import type { EdgeGroup } from "./graph.ts";

export type Issues = readonly StandardSchemaV1.Issue[];

/** What an executor's schema makes of a message. */
export const judge = ({ input }: Executor, value: unknown): MaybeAsync<StandardSchemaV1.Result<unknown>> =>
  input ? input["~standard"].validate(value) : { value };

/** Judges one message in its place in a fan-in's list. Rules on the whole list, such as its length, must wait. */
export function judgeInList(target: Executor, group: EdgeGroup, envelope: Envelope): MaybeAsync<{ issues?: Issues }> {
  const isTuple = Array.isArray(target.input && jsonSchemaOf(target.input)?.items);
  const place = isTuple ? group.sources.indexOf(envelope.source) : 0;
  const trial = Array(isTuple ? group.sources.length : 1).fill(unpack(envelope));
  return andThen(judge(target, trial), ({ issues = [] }) => {
    const own = issues.flatMap(({ message, path: [step, ...path] = [] }) =>
      (typeof step === "object" ? step.key : step) === place ? [{ message, path }] : [],
    );
    return own.length > 0 ? { issues: own } : {};
  });
}
