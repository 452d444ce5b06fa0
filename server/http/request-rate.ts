import { USER_LIMITS } from "../protocol/meta.ts";
import { Rate } from "../runs/quota.ts";
import type { App } from "./services.ts";

/** Goes after the gate, so those without the token cannot use up the visitors' share. */
export function limitRequests(app: App): void {
  const rate = new Rate(USER_LIMITS.requestsPerMinute, "requests");
  app.addHook("onRequest", ({ visitor }, _reply, done) => {
    if (visitor) rate.take(visitor);
    done();
  });
}
