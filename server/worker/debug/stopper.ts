import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Amendment,
  type Breakpoint,
  type CallDetail,
  type CallEdit,
  DEBUG_TAGS,
  type DebugCommand,
  type DebugEvent,
  REPLAY_ATTRIBUTES,
  type Release,
} from "../../protocol/debug.ts";
import { toFailure } from "../../protocol/failure.ts";
import { toJson, toText, tryParse } from "../../protocol/json.ts";
import { textMessage, textOf, toolCallsOf } from "../../protocol/message.ts";
import { abortable } from "../../runtime/abort.ts";
import type { ChatCall, ExecutorCall, Middleware, ToolInvocation } from "../../runtime/agent/middleware.ts";
import { Telemetry } from "../../runtime/telemetry/telemetry.ts";
import { editInput } from "./edits.ts";
import { requestOf } from "./request.ts";
import { restoring, standIn, tag, toError } from "./stand-in.ts";

type Call = ChatCall | ToolInvocation | ExecutorCall;
type Next = () => Promise<void>;
type When = Breakpoint["when"];

const executorIds = new AsyncLocalStorage<string>();

/** Holds a job's calls at its breakpoints, until the server releases them. */
export class Stopper implements Middleware {
  readonly #waiting = new Map<string, (release: Release) => void>();
  /** An error stops the run where it is thrown, and not again at each call that it passes through. */
  readonly #seenErrors = new Set<unknown>();
  #isStepping = false;

  constructor(
    private breakpoints: Breakpoint[],
    private readonly emit: (event: DebugEvent) => void,
  ) {}

  readonly chat = (call: ChatCall, next: Next) => this.#around(call, next);
  readonly tool = (call: ToolInvocation, next: Next) => this.#around(call, next);
  readonly executor = (call: ExecutorCall, next: Next) =>
    executorIds.run(call.executorId, () => this.#around(call, next));

  obey(command: DebugCommand): void {
    if ("breakpoints" in command) this.breakpoints = command.breakpoints;
    else this.#waiting.get(command.stopId)?.(command.release);
  }

  async #around(call: Call, next: Next): Promise<void> {
    let before = this.#isHit("before", call) ? await this.#stop("before", call) : undefined;
    for (; ; before = undefined) {
      const thrown = await attempt(call, next, before).then(
        () => undefined,
        (error) => ({ error }),
      );
      if (thrown && (call.signal.aborted || this.#seenErrors.has(thrown.error))) throw thrown.error;
      if (thrown) this.#seenErrors.add(thrown.error);

      const when = thrown ? "error" : "after";
      const after = this.#isHit(when, call) ? await this.#stop(when, call, thrown?.error) : undefined;
      if (after?.fail) throw toError(injected(after.fail));
      if (after?.action === "retry" && !("executorId" in call)) continue;
      if (after?.edit?.result !== undefined && !("executorId" in call)) return setResult(call, after.edit);
      if (thrown) throw thrown.error;
      return;
    }
  }

  #isHit(when: When, call: Call): boolean {
    const { kind, name } = identityOf(call);
    const isMet = (point: Breakpoint) =>
      // A call that fails has ended too.
      (point.when === when || (point.when === "after" && when === "error")) &&
      (point.kind ?? kind) === kind &&
      (point.name ?? name) === name;
    return this.#isStepping || this.breakpoints.some(isMet);
  }

  /** Waits for a release whose edit fits, and applies the part of it that changes the call. */
  #stop(when: When, call: Call, error?: unknown): Promise<Release> {
    this.#isStepping = false;
    const { kind, name } = identityOf(call);
    const title = `breakpoint ${when === "error" ? "on error in" : when} ${kind} ${name}`;
    const operation = new Telemetry().start(title, { attributes: { [DEBUG_TAGS.WAITING]: true } });
    return operation.run(async () => {
      // A refused edit is asked for again under the same id, so the form keeps what was typed.
      const id = randomUUID();
      for (let problem: string | undefined; ; ) {
        const failure = when === "error" ? toFailure(error) : undefined;
        const where = { executorId: executorIds.getStore(), toolCallId: "tool" in call ? call.call.id : undefined };
        const stop = { ...detailOf(call, when), ...where, id, when, problem, error: failure };
        this.emit({ type: "call_stopped", stop });
        const release = await abortable(
          call.signal,
          () => new Promise<Release>((go) => this.#waiting.set(id, go)),
        ).finally(() => {
          this.#waiting.delete(id);
          this.emit({ type: "call_released", id });
        });
        try {
          await editInput(call, release.edit ?? {});
        } catch (refusal) {
          problem = toFailure(refusal).message;
          continue;
        }
        this.#isStepping ||= release.action !== "continue";
        if (release.delayMs) await sleep(release.delayMs, undefined, { signal: call.signal });
        operation.setContent(REPLAY_ATTRIBUTES.AMENDMENT, () => JSON.stringify(amendmentOf(call, when, release)));
        return release;
      }
    });
  }
}

const injected = (message: string) => ({ type: "InjectedFailure", message });

function amendmentOf(call: Call, when: When, { action, fail, edit }: Release): Amendment | undefined {
  if ("executorId" in call)
    return fail || (when === "before" && edit?.arguments !== undefined) ? { executorId: call.executorId } : undefined;
  // The call's own span is yet to come, and will tell.
  if (when === "before") return undefined;
  const toolCallId = "tool" in call ? call.call.id || "unknown" : undefined;
  if (fail) return { toolCallId, error: injected(fail) };
  if (action === "retry") return { toolCallId };
  return edit?.result === undefined ? undefined : { toolCallId, result: edit.result };
}

/** Makes the call, or answers it as the release says. */
async function attempt(call: Call, next: Next, { fail, edit }: Partial<Release> = {}): Promise<void> {
  if ("executorId" in call) return fail ? Promise.reject(toError(injected(fail))) : next();
  const result = edit?.result;
  if (!fail && result === undefined) return next();
  await restoring(call, () => {
    tag(call, DEBUG_TAGS.INJECTED);
    standIn(call, () =>
      fail ? { error: injected(fail) } : { result, reply: [{ type: "text", content: toText(result) }] },
    );
    return next();
  });
}

function identityOf(call: Call): Pick<CallDetail, "kind" | "name"> {
  if ("executorId" in call) return { kind: "executor", name: call.executorId };
  return "tool" in call ? { kind: "tool", name: call.tool.name } : { kind: "model", name: call.agentName };
}

function detailOf(call: Call, when: When): CallDetail {
  const identity = identityOf(call);
  if ("executorId" in call) return { ...identity, arguments: toJson(call.message) };
  if ("tool" in call) {
    return { ...identity, arguments: toJson(call.args), result: when === "after" ? toJson(call.result) : undefined };
  }
  const reply = when === "after" ? call.result?.message : undefined;
  const toolCalls = toolCallsOf(reply).map(({ name, arguments: text }) => ({
    name,
    arguments: tryParse(text) ?? text,
  }));
  return { ...identity, request: requestOf(call), result: reply && textOf(reply), toolCalls };
}

function setResult(call: ChatCall | ToolInvocation, { result }: CallEdit): void {
  if ("tool" in call) call.result = result;
  else call.result = { usage: call.result?.usage ?? {}, message: textMessage("assistant", toText(result)) };
}
