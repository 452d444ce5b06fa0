import { request as http, type IncomingMessage, type RequestOptions } from "node:http";
import { request as https } from "node:https";
import { text } from "node:stream/consumers";
import { urlToHttpOptions } from "node:url";
import { APICallError } from "@ai-sdk/provider";
import { VERSION } from "../../../protocol/version.ts";
import { onAbort } from "../../abort.ts";
import { statedCause } from "../errors.ts";

/** Long enough for a local model to load and read a large prompt. */
const SILENCE_LIMIT_MS = 10 * 60_000;
const SILENCE = `it sent nothing for ${SILENCE_LIMIT_MS / 60_000} minutes`;

/** Posts JSON to one URL. Failures are the AI SDK's APICallError, which says what may be retried. */
export class Poster {
  readonly #options: RequestOptions;
  readonly #call: { url: string; requestBodyValues: undefined };

  constructor(
    private readonly url: URL,
    apiKey: string | undefined,
  ) {
    const { hostname, port, path, auth } = urlToHttpOptions(url);
    const headers = {
      "content-type": "application/json",
      "user-agent": `agent-devui/${VERSION}`,
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    this.#options = { hostname, port, path, auth, method: "POST", headers, timeout: SILENCE_LIMIT_MS };
    this.#call = { url: url.origin + url.pathname, requestBodyValues: undefined };
  }

  /** Resolves to the event stream that answers the request. */
  post(body: string, signal: AbortSignal): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = (this.url.protocol === "https:" ? https : http)(this.#options);
      // The request's own `signal` option costs as much as a tenth of the call.
      const stopListening = onAbort(signal, () => request.destroy(signal.reason));
      request.on("close", stopListening);
      let answer: IncomingMessage | undefined;
      request.on("response", (response) => {
        answer = response;
        const isPage = /^(application\/json|text\/html)/.test(response.headers["content-type"] ?? "");
        if ((response.statusCode ?? 0) < 300 && !isPage) resolve(response);
        else this.#refusal(response).then(reject);
      });
      // Ending the request would leave its reader with no cause but "aborted".
      request.on("timeout", () => (answer ?? request).destroy(new Error(SILENCE)));
      request.on("error", (cause: NodeJS.ErrnoException) => {
        // From then on, whoever reads the response reports its failure.
        if (answer) return;
        const problem = cause.message === SILENCE ? "No answer from" : "Cannot connect to";
        const message = `${problem} ${this.url.origin}: ${cause.message || cause.code}. Check that the model's server is running.`;
        reject(signal.aborted ? signal.reason : new APICallError({ ...this.#call, message, cause, isRetryable: true }));
      });
      request.end(body);
    });
  }

  async #refusal(response: IncomingMessage): Promise<APICallError> {
    const { statusCode = 0, statusMessage } = response;
    const responseBody = await text(response).catch(() => "");
    const message =
      statedCause(statusCode, responseBody) ??
      `${this.#call.url} answered ${statusCode} ${statusMessage}, not a stream of chat completions. Check the base URL.`;
    const responseHeaders = response.headers as Record<string, string>;
    return new APICallError({ ...this.#call, message, statusCode, responseBody, responseHeaders });
  }
}
