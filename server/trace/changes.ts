// How what a run does now differs from a recording.
import type { Change } from "../protocol/debug.ts";
import { isObject, isSameJson, type Json, type JsonObject, toText, tryParse } from "../protocol/json.ts";
import type { RecordedMessage, RecordedRequest } from "../protocol/recording.ts";

const MASKED = "[masked]";

const BUILT_IN = new Map([
  ["@time", /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/g],
  ["@uuid", /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi],
]);

/** What a comparison ignores. Each rule is `@time`, `@uuid`, a `/pattern/` or the name of a field. */
export class Mask {
  readonly #patterns: RegExp[] = [];
  readonly #fields = new Set<string>();

  /** Throws on a rule that cannot be read. */
  constructor(rules: readonly string[] = []) {
    for (const rule of rules) {
      const [, source, flags] = /^\/(.+)\/([imsu]*)$/s.exec(rule) ?? [];
      const pattern = source ? new RegExp(source, `${flags}g`) : BUILT_IN.get(rule);
      if (pattern) this.#patterns.push(pattern);
      else if (rule.startsWith("@"))
        throw new Error(`"${rule}" is not a mask. Use @time, @uuid, a /pattern/ or a field.`);
      else this.#fields.add(rule);
    }
  }

  /** Text that is the same for two values exactly when they count as equal. The order of keys never counts. */
  show(value: Json | undefined): string | undefined {
    const plain = value === undefined ? undefined : this.#apply(value);
    return typeof plain === "string" ? plain : JSON.stringify(plain, null, 2);
  }

  #apply(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#apply(item));
    if (isObject(value)) {
      const keys = Object.keys(value).sort();
      const given = keys.filter((key) => value[key] !== undefined);
      return Object.fromEntries(given.map((key) => [key, this.#fields.has(key) ? MASKED : this.#apply(value[key])]));
    }
    if (typeof value !== "string") return value;
    const parsed = asData(value);
    if (parsed !== value) return this.#apply(parsed);
    return this.#patterns.reduce((text, pattern) => text.replace(pattern, MASKED), value);
  }
}

/** The object or list that the text spells exactly, else the text. `toText` undoes it. */
export function asData(text: string): Json {
  const parsed = text[0] === "{" || text[0] === "[" ? tryParse(text) : undefined;
  return parsed !== undefined && toText(parsed) === text ? parsed : text;
}

function changeOf<T>(field: string, a: T, b: T, show: (value: T) => string | undefined): Change[] {
  if (isSameJson(a, b)) return [];
  const [recorded, actual] = [show(a), show(b)];
  return recorded === actual ? [] : [{ field, recorded, actual }];
}

export const valueChanges = (field: string, recorded: Json | undefined, actual: Json | undefined, mask: Mask) =>
  changeOf(field, recorded, actual, (value) => mask.show(value));

function showPart(part: JsonObject, mask: Mask): string | undefined {
  if (part.type === "text") return mask.show(part.content);
  if (part.type === "tool_call") return `${part.name}(${mask.show(part.arguments)})`;
  return mask.show(part.type === "tool_call_response" ? part.response : part);
}

export const showMessage = ({ role, parts }: RecordedMessage, mask: Mask): string =>
  [`${role}:`, ...parts.map((part) => showPart(part, mask))].join("\n");

export function requestChanges(recorded: RecordedRequest, actual: RecordedRequest, mask: Mask): Change[] {
  const changes = (["model", "instructions", "settings", "outputSchema"] as const).flatMap((field) =>
    valueChanges(field, recorded[field], actual[field], mask),
  );
  const [before, after] = [recorded, actual].map(({ tools = [] }) => new Map(tools.map((tool) => [tool.name, tool])));
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    changes.push(...valueChanges(`tool ${name}`, before.get(name), after.get(name), mask));
  }
  const show = (message?: RecordedMessage) => message && showMessage(message, mask);
  for (let index = 0; index < Math.max(recorded.messages.length, actual.messages.length); index++) {
    const [a, b] = [recorded.messages[index], actual.messages[index]];
    if (!isSameJson(a, b)) changes.push(...changeOf(`message ${index + 1}`, a, b, show));
  }
  return changes;
}
