import type { FastifyReply } from "fastify";
import type { Cycle } from "../../runs/runs.ts";
import type { Services } from "../services.ts";
import { lensOf } from "../visitor.ts";
import { responseIdOf } from "./cycles.ts";
import { EventStream } from "./event-stream.ts";
import { ResponseMachine } from "./machine.ts";
import type { Response } from "./shapes.ts";

interface Delivery {
  stream?: boolean | null;
  startingAfter?: number;
  /**
   * The run belongs to this request, and is cancelled when the client leaves. Only such a stream carries spans, which
   * are not in the log: any other must be numbered the same each time that it is read.
   */
  ownsRun?: boolean;
}

/** Follows a cycle to its end. Without a stream, it resolves to the Response. */
export async function deliver(
  cycle: Cycle,
  reply: FastifyReply,
  services: Services,
  { stream: wantsStream, startingAfter, ownsRun }: Delivery,
): Promise<Response | undefined> {
  const { run, after } = cycle;
  const { request } = reply;
  const id = responseIdOf(cycle, services);
  reply.header("x-response-id", id);
  const lens = lensOf(request);
  const showsTraces = !request.visitor;
  const stream = wantsStream ? new EventStream(reply, startingAfter) : undefined;
  const machine = new ResponseMachine(id, lens.run(run), stream && { emit: stream.emit, showsTraces });

  let unfollow = () => {};
  await new Promise<void>((resolve) => {
    unfollow = services.runs.follow(run, after, ({ events, spans }) => {
      machine.take(lens.events(events, run.id), showsTraces && ownsRun ? spans : undefined);
      if (machine.hasEnded) resolve();
      else stream?.flush();
    });
    if (request.socket.destroyed) resolve();
    reply.raw.once("close", resolve);
  });
  unfollow();
  if (ownsRun && !machine.hasEnded) services.runs.cancel(run.id).catch(console.error);
  stream?.end();
  return stream ? undefined : machine.response;
}
