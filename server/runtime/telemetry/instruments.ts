import type { InstrumentDefinition } from "../../protocol/instrument.ts";

export type { InstrumentDefinition };

export const secondsHistogram = (name: string, description: string): InstrumentDefinition => ({
  kind: "histogram",
  name,
  description,
  unit: "s",
  boundaries: Array.from({ length: 14 }, (_, i) => 0.01 * 2 ** i),
});

export const CHAT_DURATION = secondsHistogram("gen_ai.client.operation.duration", "Duration of a model call");

export const TIME_TO_FIRST_CHUNK = secondsHistogram(
  "gen_ai.client.operation.time_to_first_chunk",
  "Time until the first chunk of a model's reply",
);

export const TOOL_DURATION = secondsHistogram(
  "agent_framework.function.invocation.duration",
  "Duration of a tool call",
);

export const TOKEN_USAGE: InstrumentDefinition = {
  kind: "histogram",
  name: "gen_ai.client.token.usage",
  description: "Tokens that a model call used",
  unit: "{token}",
  boundaries: Array.from({ length: 14 }, (_, i) => 4 ** i),
};
