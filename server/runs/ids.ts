import { randomUUID } from "node:crypto";

const randomHex = (): string => randomUUID().replaceAll("-", "");

/** 32 hex digits. The time comes first, so new rows land together in an index; 74 bits of the rest are random. */
export const newId = (): string => Date.now().toString(16).padStart(12, "0") + randomHex().slice(12);

/** Wholly random, since samplers downstream read its digits. */
export const newTraceId = randomHex;

export const newConversationId = (): string => `conv_${newId()}`;
