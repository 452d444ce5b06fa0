import { useMemo } from "react";
import { contentOf, type SpanDetail } from "../../../server/trace/content.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { CodeView, ValueView } from "../../ui/code-view.tsx";
import { humanize } from "../../ui/humanize.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { SpanDifference } from "../debugger/span-actions.tsx";
import { KeyValues } from "./attributes.tsx";
import { Prompt, PromptBreakdown } from "./prompt.tsx";
import { LogLines } from "./records.tsx";
import { Nothing, Section, Sections } from "./section.tsx";
import { SpanError } from "./span-error.tsx";
import { SpanLinks } from "./span-links.tsx";
import { Transcript } from "./transcript.tsx";
import { useSpanDetail } from "./use-span-detail.ts";

interface SpanDetailsProps {
  trace: OpenTrace;
  node: SpanNode;
  detail: SpanDetail;
}

/** A model call's content. Its tool definitions are recorded once, on the agent that made it. */
function useContent({ trace, node, detail }: SpanDetailsProps) {
  const isInAgent = node.row.category === "model" && node.parent?.row.category === "agent";
  const agent = useSpanDetail(trace.traceId, isInAgent ? node.parent?.row : undefined).data;
  return useMemo(() => {
    const content = contentOf(detail);
    return { ...content, toolDefinitions: content.toolDefinitions ?? (agent && contentOf(agent).toolDefinitions) };
  }, [detail, agent]);
}

/** What went into a span and what came out. */
export function SpanDetails(props: SpanDetailsProps) {
  const { trace, node, detail } = props;
  const { row } = node;
  const content = useContent(props);
  const { inputMessages, outputMessages, input, output, unreadable } = content;
  const printed = detail.logs.filter(({ eventName }) => eventName === "console");
  const [inputTitle, outputTitle] = TITLES[row.category] ?? ["Input", "Output"];
  const hasContent = [inputMessages, outputMessages, input, output, unreadable[0]].some((part) => part !== undefined);
  const isOpen = row.endMs === undefined;

  return (
    <Sections>
      {row.error && <SpanError trace={trace} span={detail.span} type={row.error} />}
      <SpanDifference trace={trace} node={node} />
      {(inputMessages || input !== undefined) && (
        <Section title={inputTitle}>
          {inputMessages ? <Prompt content={content} /> : <ValueView value={input} />}
        </Section>
      )}
      {(outputMessages || output !== undefined) && (
        <Section
          title={outputTitle}
          aside={row.finishReason && `Finish reason: ${humanize(row.finishReason).toLowerCase()}`}
        >
          {outputMessages ? <Transcript messages={outputMessages} /> : <ValueView value={output} />}
        </Section>
      )}
      {unreadable.map(({ key, raw }) => (
        <Section key={key} title={key} aside="Could not be read; it may have been cut short">
          <CodeView text={raw} />
        </Section>
      ))}
      {isOpen && <Nothing>Still running. The rest appears when the span ends.</Nothing>}
      {!hasContent && !isOpen && row.category in TITLES && row.category !== "routing" && (
        <Nothing>No content was recorded. Set ENABLE_SENSITIVE_DATA=true where the agent runs to record it.</Nothing>
      )}
      {row.category === "model" && <PromptBreakdown content={content} inputTokens={row.usage?.inputTokens} />}
      {printed.length > 0 && (
        <Section title="Console">
          <LogLines logs={printed} span={detail.span} />
        </Section>
      )}
      <SpanLinks trace={trace} node={node} />
      {!hasContent && (
        <Section title="Attributes">
          <KeyValues values={detail.span.attributes} />
        </Section>
      )}
    </Sections>
  );
}

const TITLES: Record<string, [input: string, output: string]> = {
  agent: ["Input", "Output"],
  model: ["Prompt", "Response"],
  tool: ["Arguments", "Result"],
  routing: ["Message", "Output"],
};
