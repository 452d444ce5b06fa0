// Readers for single fields. Each takes what protobuf gives and every form that OTLP/JSON allows.
import type { Nanos } from "../../trace/span.ts";

/** A decoded message. Nothing about its fields is known until a reader has looked. */
export type Wire = Record<string, unknown>;

/** Says what is wrong with one item, which is then rejected without harm to the rest. */
export class InvalidItem {
  constructor(readonly message: string) {}
}

const NOTHING: never[] = [];

export function messageOf(value: unknown, field: string): Wire {
  if (value === undefined || value === null) return {};
  if (typeof value === "object" && !Array.isArray(value)) return value as Wire;
  throw new InvalidItem(`${field} must be an object`);
}

export function listOf(value: unknown, field: string): unknown[] {
  if (value === undefined || value === null) return NOTHING;
  if (Array.isArray(value)) return value;
  throw new InvalidItem(`${field} must be a list`);
}

export const messagesOf = (value: unknown, field: string): Wire[] =>
  listOf(value, field).map((item) => messageOf(item, field));

export function textOf(value: unknown, field: string): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return value;
  throw new InvalidItem(`${field} must be text`);
}

/** A 64-bit integer, as a number wherever that is exact. */
export function integerOf(value: unknown, field: string): number | bigint {
  if (value === undefined || value === null) return 0;
  if (typeof value === "number" && Math.abs(value) < 2 ** 64 && Number.isInteger(value))
    return Number.isSafeInteger(value) ? value : BigInt(value);
  if (typeof value === "string" && /^-?\d{1,20}$/.test(value))
    return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
  const { low, high, unsigned } = value as { low: number; high: number; unsigned: boolean };
  if (!Number.isInteger(low) || !Number.isInteger(high)) throw new InvalidItem(`${field} must be a whole number`);
  const upper = unsigned ? high >>> 0 : high | 0;
  return Math.abs(upper) < 2 ** 21 ? upper * 2 ** 32 + (low >>> 0) : (BigInt(upper) << 32n) + BigInt(low >>> 0);
}

/** A count or a set of flags. Zero is the default, so it is left out. */
export const smallOf = (value: unknown, field: string): number | undefined =>
  Number(integerOf(value, field)) || undefined;

export function doubleOf(value: unknown, field: string): number {
  if (typeof value === "number") return value;
  if (typeof value === "string" && (value === "NaN" || !Number.isNaN(Number(value)))) return Number(value);
  throw new InvalidItem(`${field} must be a number`);
}

/** Undefined for zero, which means "not set". */
export function timeOf(value: unknown, field: string): Nanos | undefined {
  const nanos = integerOf(value, field);
  if (nanos < 0 || nanos >= 2n ** 64n) throw new InvalidItem(`${field} must be Unix nanoseconds`);
  return nanos ? String(nanos) : undefined;
}

/** `names` lists the enum's members by number, without their common prefix. */
export function enumOf(value: unknown, names: readonly string[]): number {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  if (typeof number === "number") return Number.isInteger(number) && names[number] ? number : 0;
  const name = typeof value === "string" ? value.toUpperCase().split("_").at(-1) : undefined;
  return Math.max(0, names.indexOf(name ?? ""));
}

/** Lower-case hex. Undefined for an id that is empty or all zeros. */
export function idOf(value: unknown, digits: 16 | 32, field: string): string | undefined {
  const isBytes = Buffer.isBuffer(value);
  const hex = isBytes ? value.toString("hex") : textOf(value, field).toLowerCase();
  if (hex === "" || (hex[0] === "0" && /^0+$/.test(hex))) return undefined;
  if (hex.length === digits && (isBytes || /^[0-9a-f]+$/.test(hex))) return hex;
  throw new InvalidItem(`${field} must be ${isBytes ? `${digits / 2} bytes` : `${digits} hex digits, not base64`}`);
}
