import { randomUUID } from "node:crypto";
import { basename, parse as parsePath } from "node:path";
import { closeCalls } from "../../protocol/history.ts";
import type { Json } from "../../protocol/json.ts";
import type { Job } from "../../protocol/worker.ts";
import { infoOf } from "../../runtime/agent/tool.ts";
import { loadedEntity } from "../../runtime/entity.ts";
import type { Pause } from "../../runtime/frameworks/driver.ts";
import type { Recognised } from "../../runtime/frameworks/recognise.ts";
import { takeTurn } from "../../runtime/frameworks/turn.ts";
import { parse, schemaFrom } from "../../runtime/schema.ts";
import { Telemetry } from "../../runtime/telemetry/telemetry.ts";
import type { Adapter } from "./adapter.ts";
import { coerce, coerceInput } from "./coerce.ts";

/** A checkpoint's body. A framework goes on only once each of its requests is answered. */
type Waiting = Pause & { framework: string; answers: Record<string, Json> };

export async function adaptFramework({ framework, name, load }: Recognised): Promise<Adapter> {
  const driver = await load();
  const { inputSchema } = driver.info;

  function waitingIn({ checkpoints, answers = {} }: Job): Waiting {
    const waiting = checkpoints?.at(-1)?.body as unknown as Waiting | undefined;
    if (waiting?.framework !== framework)
      throw new TypeError("This entity was rewritten since the run paused. Start a new run.");
    const given = waiting.requests.flatMap((request) => {
      if (!Object.hasOwn(answers, request.id)) return [];
      return [
        [request.id, request.kind === "input" ? coerce(answers[request.id], request.schema) : answers[request.id]],
      ];
    });
    return { ...waiting, answers: { ...waiting.answers, ...Object.fromEntries(given) } };
  }

  return {
    info: { ...driver.info, name, tools: driver.tools.length > 0 ? driver.tools.map(infoOf) : undefined },
    warnings: driver.warning && new Telemetry().panel ? [driver.warning] : [],
    listTools: async () => driver.tools,
    async check(job) {
      const input = job.input && coerceInput(job.input, inputSchema);
      if (input?.kind === "value") await driver.checkValue?.(input.value);
      if (input) return;
      const { requests, answers } = waitingIn(job);
      for (const request of requests) {
        if (request.kind === "input" && Object.hasOwn(answers, request.id))
          await parse(await schemaFrom(request.schema), answers[request.id], "answer");
      }
    },
    async run(job, { signal, emit, saveCheckpoint }) {
      function wait(waiting: Waiting): "paused" {
        saveCheckpoint({ id: randomUUID(), superstep: 0, body: waiting as unknown as Json });
        return "paused";
      }

      const resume = job.input ? undefined : waitingIn(job);
      if (resume?.requests.some(({ id }) => !Object.hasOwn(resume.answers, id))) return wait(resume);
      const { pause } = await takeTurn(driver, {
        name: name ?? entityName(),
        history: closeCalls(job.history),
        input: job.input && coerceInput(job.input, inputSchema),
        resume,
        conversationId: job.conversationId,
        signal,
        emit,
      });
      if (!pause) return "completed";
      for (const request of pause.requests) emit({ type: "request", request });
      return wait({ ...pause, framework, answers: {} });
    },
  };
}

/** What the entity's file is called, or its folder if the file's name says nothing. */
function entityName(): string {
  const { dir, name } = parsePath(loadedEntity.file ?? "agent");
  return (/^(agent|workflow|index)$/i.test(name) && basename(dir)) || name;
}
