import { styleText } from "node:util";
import { printable } from "../terminal.ts";

export type Colour = "red" | "green" | "yellow" | "dim";

/** Safe to print, and in colour where the stream is a terminal that wants it. */
export function paint(colour: Colour | undefined, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return colour && stream.isTTY && stream.hasColors() ? styleText(colour, printable(text)) : printable(text);
}
