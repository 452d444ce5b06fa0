import clsx from "clsx";
import { CornerDownRight, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { type JsonObject, toText } from "../../../server/protocol/json.ts";
import type { TranscriptMessage } from "../../../server/trace/content.ts";
import { CodeView, JsonView, ValueView } from "../../ui/code-view.tsx";
import { humanize } from "../../ui/humanize.ts";
import { FileView } from "../chat/file-view.tsx";
import { Paged } from "./paged.tsx";

/** Longer than this, text gets a frame that scrolls. */
const INLINE_LENGTH = 1500;
/** Arguments and results up to this length read well enough without being laid out. */
const ONE_LINER_LENGTH = 100;

/** Messages exactly as they were sent or received: text is not rendered as markdown. */
export function Transcript({ messages }: { messages: TranscriptMessage[] }) {
  const toolNames = new Map(
    messages.flatMap(({ parts }) => parts.filter((part) => part.name).map((part) => [part.id, toText(part.name)])),
  );
  return (
    <div className="flex flex-col gap-1.5">
      <Paged items={messages}>
        {({ role, name, parts }, index) => (
          <MessageFrame key={index} from={role} name={name}>
            <Paged items={parts}>{(part, at) => <Part key={at} part={part} toolName={toolNames.get(part.id)} />}</Paged>
          </MessageFrame>
        )}
      </Paged>
    </div>
  );
}

const ROLE_COLORS = new Map([
  ["assistant", "text-model"],
  ["tool", "text-tool"],
  ["system", "text-agent"],
]);

export function MessageFrame({ from, name, children }: { from: string; name?: string; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1 rounded-lg border bg-raised px-2.5 pt-1.5 pb-2">
      <p className={clsx("truncate font-medium text-2xs", ROLE_COLORS.get(from) ?? "text-muted")}>
        {humanize(from)}
        {name && <span className="font-normal text-faint"> · {toText(name)}</span>}
      </p>
      {children}
    </div>
  );
}

export function PlainText({ text, className }: { text: string; className?: string }) {
  if (text.length > INLINE_LENGTH) return <CodeView text={text} />;
  return <p className={clsx("wrap-anywhere whitespace-pre-wrap", className)}>{text}</p>;
}

function Part({ part, toolName }: { part: JsonObject; toolName?: string }) {
  const mediaType = toText(part.mime_type) || "file";
  switch (part.type) {
    case "text":
      return <PlainText text={toText(part.content)} />;
    case "reasoning":
      return <PlainText text={toText(part.content)} className="border-l-2 pl-2 text-muted italic" />;
    case "tool_call":
    case "tool_call_response": {
      const [Icon, value] = part.type === "tool_call" ? [Wrench, part.arguments] : [CornerDownRight, part.response];
      const text = toText(value);
      const isShort = text.length <= ONE_LINER_LENGTH;
      return (
        <>
          <p className="@container flex gap-1.5 font-mono text-xs/4.5">
            <Icon className="mt-0.5 text-tool" />
            <span className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">
              {toolName && `${toolName} `}
              {isShort && <span className="text-muted">{text}</span>}
            </span>
            <span title={toText(part.id)} className="@max-sm:hidden max-w-1/5 truncate text-2xs/4.5 text-faint">
              {toText(part.id)}
            </span>
          </p>
          {!isShort && <ValueView value={value} />}
        </>
      );
    }
    case "blob":
      return <FileView file={{ type: "file", mediaType, data: toText(part.content) }} />;
    case "uri":
      return <FileView file={{ type: "file", mediaType, url: toText(part.uri) }} />;
    default:
      return <JsonView value={part} />;
  }
}
