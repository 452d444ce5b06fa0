import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { SquareArrowOutUpRight } from "lucide-react";
import { useMemo } from "react";
import type { SourceLocation } from "../../../server/protocol/failure.ts";
import { type Frame, parseStack, type SourceExcerpt } from "../../../server/trace/stack.ts";
import { api } from "../../api/client.ts";
import { CodeView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { EditorChoice, useEditorUrl } from "./editor.tsx";
import { Paged } from "./paged.tsx";
import { PlainText } from "./transcript.tsx";

interface ErrorViewProps {
  type: string;
  message?: string;
  stack?: string;
  /** The route that has the lines around a frame. Only our own runs have one. */
  sourcePath?: string;
}

/** An error with its causes, each at the line of the user's code that threw it. */
export function ErrorView({ type, message, stack, sourcePath }: ErrorViewProps) {
  const chain = useMemo(() => parseStack(stack ?? ""), [stack]);
  const heading = message && !message.startsWith(type) ? `${type}: ${message}` : message || type;
  const errors = chain.length > 0 ? chain : [{ heading, frames: [] }];
  const placeOf = (index: number) => errors[index]?.frames.find(({ isOwn }) => isOwn)?.location;
  return (
    <section aria-label="Error" className="flex flex-col gap-2 rounded-lg border border-danger/25 bg-danger/5 p-2.5">
      {errors.slice(0, MAX_CAUSES).map((error, index) => {
        const place = placeOf(index);
        const isNewPlace =
          place && (place.file !== placeOf(index - 1)?.file || place.line !== placeOf(index - 1)?.line);
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a chain never changes
          <div key={index} className="flex flex-col gap-1.5">
            <PlainText
              text={index === 0 ? error.heading || heading : `Caused by ${error.heading}`}
              className={index === 0 ? "font-medium text-danger" : "text-muted"}
            />
            {isNewPlace && sourcePath && <Source path={sourcePath} location={place} />}
          </div>
        );
      })}
      {stack && (
        <Disclosure
          summary={errors.length > MAX_CAUSES ? `Stack, with ${formatCount(errors.length - 1, "cause")}` : "Stack"}
        >
          {chain.length > 0 && sourcePath ? <Frames chain={chain} /> : <CodeView text={stack} />}
        </Disclosure>
      )}
    </section>
  );
}

const MAX_CAUSES = 10;

function Frames({ chain }: { chain: ReturnType<typeof parseStack> }) {
  const editorUrl = useEditorUrl();
  const lines = chain.flatMap(({ heading, frames }): Frame[] => [{ text: heading, isOwn: true }, ...frames]);
  return (
    <div className="wrap-anywhere flex flex-col gap-0.5 rounded-md border bg-canvas p-2 font-mono text-2xs">
      <Paged items={lines}>
        {({ text, location, isOwn }, index) =>
          location ? (
            <a
              key={index}
              href={editorUrl(location)}
              className={clsx("py-1 pl-3 hover:underline", !isOwn && "text-faint")}
            >
              {text}
            </a>
          ) : (
            <p key={index} className={isOwn ? "font-medium" : "py-1 pl-3 text-faint"}>
              {text}
            </p>
          )
        }
      </Paged>
    </div>
  );
}

function Source({ path, location }: { path: string; location: SourceLocation }) {
  const { file, line, column } = location;
  const editorUrl = useEditorUrl();
  const { data, error } = useQuery({
    // A reload of the entity means that the file may have changed.
    queryKey: ["entities", null, path, file, line],
    queryFn: () => api.get<SourceExcerpt>(path, { file, line }),
  });
  const note =
    error?.message ?? (data?.hasChanged && "The file has been saved since this run, so the lines may differ.");
  return (
    <div className="overflow-hidden rounded-md border bg-canvas text-xs">
      <div className="flex items-center justify-between bg-sunken pr-0.5 pl-2">
        <a
          href={editorUrl(location)}
          title={`Open ${file} in the editor`}
          className="flex min-h-7 min-w-0 items-center gap-1.5 font-mono text-accent hover:underline"
        >
          <span className="truncate">{`${file.split(/[\\/]/).slice(-2).join("/")}:${line}:${column}`}</span>
          <SquareArrowOutUpRight className="size-3" />
        </a>
        <EditorChoice />
      </div>
      {data && !error && (
        <div className="border-t py-1 font-mono text-2xs/4.5">
          {data.lines.map((text, index) => {
            const number = data.firstLine + index;
            return (
              <div key={number} className={clsx("flex gap-3 px-2", number === line ? "bg-danger/10" : "text-muted")}>
                <span className="min-w-5 shrink-0 select-none text-right text-muted">{number}</span>
                <code className="wrap-anywhere whitespace-pre-wrap">{text}</code>
              </div>
            );
          })}
        </div>
      )}
      {note && <p className="border-t px-2 py-1 text-faint">{note}</p>}
    </div>
  );
}
