import type { EntityList } from "../../../server/protocol/entity.ts";
import { CodeView } from "../../ui/code-view.tsx";
import { SkippedFiles } from "../rail/skipped-files.tsx";
import { SampleGallery } from "./sample-gallery.tsx";

const FIRST_AGENT = `import { Agent, tool } from "agent-devui";
import { z } from "zod";

const rollDie = tool({
  name: "roll_die",
  description: "Rolls a die",
  input: z.object({ sides: z.number().int().min(2) }),
  execute: ({ sides }) => 1 + Math.floor(Math.random() * sides),
});

export const agent = new Agent({
  name: "Game master",
  instructions: "You run a tabletop game. Roll dice when asked.",
  model: "openai/gpt-5-mini",
  tools: [rollDie],
});`;

const Code = ({ children }: { children: string }) => (
  <code className="wrap-anywhere rounded bg-active px-1 py-px font-mono text-fg text-xs">{children}</code>
);

export function EmptyFolder({ directory, skipped = [] }: EntityList) {
  return (
    <div className="mx-auto flex max-w-2xl flex-col gap-3 p-5 text-muted md:pt-[7vh]">
      {directory && (
        <>
          <h2 className="font-semibold text-fg text-xl tracking-tight">Start from a sample</h2>
          <p>
            There are no agents or workflows in <Code>{directory}</Code> yet. Pick one to copy there. They run without a
            key.
          </p>
          <SampleGallery />
        </>
      )}
      <h2 className="font-semibold text-fg text-xl tracking-tight not-first:mt-6">Write your first agent</h2>
      <p>
        Save this in the folder as <Code>game.ts</Code>, and it appears in the sidebar. Nothing needs installing.
      </p>
      <CodeView text={FIRST_AGENT} className="rounded-lg border bg-sunken text-fg" />
      <p>
        Put <Code>OPENAI_API_KEY=…</Code> in a <Code>.env</Code> file beside it, or choose a model that starts with{" "}
        <Code>anthropic/</Code>, <Code>azure/</Code> or <Code>ollama/</Code>.
      </p>
      {skipped.length > 0 && (
        <section aria-label="Skipped files" className="mt-3">
          <h3 className="section-title mb-1.5">Files that were skipped</h3>
          <SkippedFiles skipped={skipped} />
        </section>
      )}
    </div>
  );
}
