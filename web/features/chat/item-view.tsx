import { Brain } from "lucide-react";
import { memo, use } from "react";
import { tryParse } from "../../../server/protocol/json.ts";
import type { Item, ItemOf } from "../../../server/protocol/run-view.ts";
import { CodeView, JsonView, ValueView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Markdown } from "../../ui/markdown/markdown.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ReadableValue } from "../../ui/readable-value.tsx";
import type { Entry } from "./arrange.ts";
import { CustomEvent } from "./custom-event.tsx";
import { FileView } from "./file-view.tsx";
import { Latest } from "./latest.tsx";
import { RequestView } from "./request-view.tsx";
import { ToolCallView } from "./tool-call-view.tsx";
import { TurnContext } from "./turn-context.ts";

/** Only the last entry can still be growing, and only while `isActive`. */
export function Entries({ entries, isActive = true }: { entries: Entry[]; isActive?: boolean }) {
  const { status } = use(TurnContext);
  const growing = status === "running" && isActive ? entries.at(-1) : undefined;
  return (
    <Latest items={entries}>
      {(entry) => <ItemView key={entry.key} item={entry.item} isGrowing={entry === growing} />}
    </Latest>
  );
}

const ItemView = memo(({ item, isGrowing }: { item: Item; isGrowing: boolean }) => {
  switch (item.kind) {
    case "text":
      return item.text ? <Reply text={item.text} isGrowing={isGrowing} /> : null;
    case "reasoning":
      return item.text ? <Reasoning text={item.text} isGrowing={isGrowing} /> : null;
    case "file":
      return <FileView file={item.file} />;
    case "tool":
      return <ToolCallView item={item} />;
    case "request":
      return <RequestView item={item} />;
    case "output":
      return <Output item={item} />;
    case "warning":
      return <Notice tone="warning">{item.message}</Notice>;
    case "raw":
      return <CustomEvent event={item.event} />;
    case "step":
      return null;
  }
});

/** An agent with an output schema replies in JSON, which markdown would mangle. */
function Reply({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const { isDeveloper } = use(TurnContext);
  const isStructured = /^\s*\{\s*"/.test(text);
  if (isStructured && isGrowing) return <CodeView text={text} language="json" />;
  const value = isStructured ? tryParse(text) : undefined;
  if (value === undefined) return <Markdown text={text} isStreaming={isGrowing} />;
  return isDeveloper ? <ValueView value={text} /> : <ReadableValue value={value} />;
}

/** Open while the model thinks, and folded once it goes on. */
function Reasoning({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const summary = (
    <>
      <Brain />
      {isGrowing ? "Thinking…" : "Reasoning"}
    </>
  );
  return (
    <Disclosure key={String(isGrowing)} summary={summary} defaultOpen={isGrowing}>
      <div className="ml-1.5 border-l pl-3 text-muted text-sm">
        <Markdown text={text} isStreaming={isGrowing} />
      </div>
    </Disclosure>
  );
}

function Output({ item: { data, intermediate, executorId } }: { item: ItemOf<"output"> }) {
  const { isDeveloper } = use(TurnContext);
  if (intermediate) {
    return (
      <section aria-label="Intermediate result" className="rounded-lg border border-dashed px-3 py-2 text-sm">
        <h3 className="section-title mb-1">Intermediate result</h3>
        <ReadableValue value={data} />
      </section>
    );
  }
  return (
    <section aria-label="Result" className="rounded-lg border bg-raised px-3.5 py-3 shadow-card">
      <h3 className="section-title mb-1.5">Result{isDeveloper && executorId && ` from ${executorId}`}</h3>
      <ReadableValue value={data} />
      {isDeveloper && typeof data === "object" && (
        <Disclosure summary="JSON" className="mt-2 -mb-1">
          <JsonView value={data} />
        </Disclosure>
      )}
    </section>
  );
}
