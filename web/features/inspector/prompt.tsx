import { useMemo } from "react";
import { toText } from "../../../server/protocol/json.ts";
import type { SpanContent } from "../../../server/trace/content.ts";
import { historyLength, promptSizes } from "../../../server/trace/prompt.ts";
import { JsonView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount, formatTokens } from "../../ui/format.ts";
import { Section } from "./section.tsx";
import { ShareBar } from "./share-bar.tsx";
import { MessageFrame, PlainText, Transcript } from "./transcript.tsx";

const PREVIEW_LENGTH = 300;

const Summary = ({ title, preview }: { title: string; preview: string }) => (
  <span className="truncate">
    {title}
    <span className="font-normal">: {preview.slice(0, PREVIEW_LENGTH)}</span>
  </span>
);

/** A prompt as the model got it, with what it had seen before folded. */
export function Prompt({ content: { instructions, toolDefinitions, inputMessages = [] } }: { content: SpanContent }) {
  const history = historyLength(inputMessages);
  // Tool results stay with the reply that asked for them.
  const firstShown = Math.max(0, (inputMessages[history]?.role ?? "tool") === "tool" ? history - 1 : history);
  const folded = firstShown > 1 ? firstShown : 0;
  return (
    <div>
      {instructions && (
        <Disclosure summary={<Summary title="Instructions" preview={instructions} />}>
          <MessageFrame from="system">
            <PlainText text={instructions} />
          </MessageFrame>
        </Disclosure>
      )}
      {toolDefinitions && toolDefinitions.length > 0 && (
        <Disclosure
          summary={
            <Summary
              title={formatCount(toolDefinitions.length, "tool definition")}
              preview={toolDefinitions.map(({ name }) => toText(name)).join(", ")}
            />
          }
        >
          <JsonView value={toolDefinitions} />
        </Disclosure>
      )}
      {folded > 0 && (
        <Disclosure summary={formatCount(folded, "earlier message")}>
          <Transcript messages={inputMessages.slice(0, folded)} />
        </Disclosure>
      )}
      <div className="not-first:mt-1.5">
        <Transcript messages={inputMessages.slice(folded)} />
      </div>
    </div>
  );
}

/** Providers count only the whole prompt, so its parts are estimated from their share of the text. */
export function PromptBreakdown({ content, inputTokens }: { content: SpanContent; inputTokens?: number }) {
  const sizes = useMemo(() => promptSizes(content), [content]);
  const total = Object.values(sizes).reduce((sum, size) => sum + size, 0);
  if (total === 0) return null;
  const shares = [
    { label: "Instructions", value: sizes.instructions, color: "agent" },
    { label: "Tool definitions", value: sizes.toolDefinitions, color: "executor" },
    { label: "History", value: sizes.history, color: "routing" },
    { label: "Tool results", value: sizes.toolResults, color: "tool" },
    { label: "New input", value: sizes.newInput, color: "model" },
  ];
  const format = (size: number) =>
    inputTokens === undefined ? formatTokens(size) : `≈ ${formatTokens(Math.round((size / total) * inputTokens))}`;
  return (
    <Section
      title="Prompt breakdown"
      aside={inputTokens === undefined ? "characters" : "tokens, estimated from length"}
    >
      <ShareBar shares={shares} format={format} />
    </Section>
  );
}
