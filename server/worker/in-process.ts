import type { Channel, WorkerMessage } from "../trace/report.ts";
import { Host } from "./host.ts";
import { joinHostApp, leaveHostApp, toHostApp } from "./host-app.ts";

/** A live object behind the same interface as a worker process. It cannot be reloaded or killed. */
export function inProcessChannel(entity: unknown): Channel {
  let host: Host;
  let deliver: (message: WorkerMessage) => void;
  return {
    listen(onMessage, onExit) {
      deliver = (message) => (message.type === "closed" ? onExit("it was closed") : onMessage(message));
    },
    send(message) {
      // Each side gets a copy, as it would from another process, and never in the middle of its own call.
      const copy: typeof message = JSON.parse(JSON.stringify(message));
      if (copy.type === "start" && host.recorder) joinHostApp();
      if (copy.type === "close") leaveHostApp();
      if (copy.type !== "load") return void setImmediate(() => host.receive(copy));
      host = new Host((reply) => setImmediate(deliver, JSON.parse(JSON.stringify(reply))), copy.capture, toHostApp);
      host.load(() => entity);
    },
  };
}
