import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { text } from "node:stream/consumers";
import { APICallError } from "@ai-sdk/provider";
import { tryParse } from "../../../protocol/json.ts";
import { VERSION } from "../../../protocol/version.ts";

/** Long enough for a local model to load and read a large prompt. */
const SILENCE_LIMIT_MS = 10 * 60_000;

/** The event stream that answers the request. Failures are the AI SDK's APICallError, which says what may be retried. */
export async function post(
  url: URL,
  body: object,
  apiKey: string | undefined,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const call = { url: url.origin + url.pathname, requestBodyValues: undefined };
  const headers = {
    "content-type": "application/json",
    "user-agent": `agent-devui/${VERSION}`,
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === "https:" ? https : http)(
      url,
      { method: "POST", headers, signal, timeout: SILENCE_LIMIT_MS },
      resolve,
    );
    request.on("timeout", () => request.destroy(new Error(`No data for ${SILENCE_LIMIT_MS / 1000} s`)));
    request.on("error", (cause: NodeJS.ErrnoException) => {
      const message = `Cannot connect to ${url.origin}: ${cause.message || cause.code}. Check that the model's server is running.`;
      reject(signal?.aborted ? signal.reason : new APICallError({ ...call, message, cause, isRetryable: true }));
    });
    request.end(JSON.stringify(body));
  });

  const { statusCode = 0, statusMessage } = response;
  if (statusCode < 300 && !/^(application\/json|text\/html)/.test(response.headers["content-type"] ?? ""))
    return response;
  const responseBody = await text(response).catch(() => "");
  const { error } = (tryParse(responseBody) ?? {}) as { error?: string | { message?: string } };
  const stated = typeof error === "string" ? error : error?.message;
  const message =
    stated ??
    `${call.url} answered ${statusCode} ${statusMessage}, not a stream of chat completions. Check the base URL.`;
  throw new APICallError({
    ...call,
    message,
    statusCode,
    responseBody,
    responseHeaders: response.headers as Record<string, string>,
  });
}
