import { Wrench } from "lucide-react";
import { explain } from "../../../server/protocol/failure.ts";
import type { ItemOf } from "../../../server/protocol/run-view.ts";
import { ValueView } from "../../ui/code-view.tsx";
import { ErrorView } from "./error-view.tsx";
import { InspectorHeader } from "./inspector-header.tsx";
import { Nothing, Section, Sections } from "./section.tsx";

/** A tool call that has no span: it was refused or awaits approval, or tracing was off. */
export function CallInspector({ item: { call, result } }: { item: ItemOf<"tool"> }) {
  const title = (
    <>
      <Wrench className="text-tool" />
      <span className="truncate">{call.name}</span>
    </>
  );
  return (
    <div className="flex h-full flex-col">
      <InspectorHeader title={title} />
      <div className="min-h-0 flex-1 overflow-y-auto border-t">
        <Sections>
          {result?.error && <ErrorView type={result.error.type} message={explain(result.error)} />}
          <Section title="Arguments">
            <ValueView value={call.arguments} />
          </Section>
          <Section title="Result">{result ? <ValueView value={result.output} /> : <Nothing>None yet</Nothing>}</Section>
        </Sections>
      </div>
    </div>
  );
}
