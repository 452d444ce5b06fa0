import type { EntityInfo } from "../../protocol/entity.ts";
import type { Job } from "../../protocol/worker.ts";
import { Agent } from "../../runtime/agent/agent.ts";
import type { Model } from "../../runtime/models/model.ts";
import { chatCompletions } from "../../runtime/models/providers.ts";
import type { Adapter, JobContext } from "./adapter.ts";
import { adaptAgent } from "./agent.ts";

/** Proxy mode: each job names a model, and runs as an agent without tools. */
export class BareModel implements Adapter {
  readonly info: EntityInfo = {
    kind: "agent",
    name: "Playground",
    description: "Send a message to the model above. It has no tools.",
  };

  constructor(
    private readonly apiKey: string,
    private readonly baseURL?: string,
  ) {}

  async run(job: Job, context: JobContext): Promise<"completed" | "paused"> {
    if (!job.modelCall) throw new TypeError("Name the model to call.");
    const { model: name, instructions, ...settings } = job.modelCall;
    return adaptAgent(new Agent({ name, instructions, settings, model: await this.#model(name) })).run(job, context);
  }

  /** Other servers all speak chat completions, but few of them the Responses API. */
  async #model(id: string): Promise<Model> {
    const { apiKey, baseURL } = this;
    // An agent also takes a connection, which its public type leaves out.
    if (baseURL && new URL(baseURL).hostname !== "api.openai.com")
      return (await chatCompletions("openai", baseURL, id, apiKey)) as unknown as Model;
    return (await import("@ai-sdk/openai")).createOpenAI({ apiKey, baseURL })(id);
  }
}
