import { CircleX } from "lucide-react";
import type { Entity } from "../../../server/protocol/entity.ts";
import { causeChain, type SourceLocation } from "../../../server/protocol/failure.ts";
import { CodeView } from "../../ui/code-view.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";

export function LoadError({ entity: { name, path, error } }: { entity: Entity }) {
  return (
    <div role="alert" className="flex flex-col gap-3">
      <h2 className="flex items-center gap-2 font-semibold text-base">
        <CircleX className="size-4 text-danger" />
        {name} failed to load
      </h2>
      {error &&
        Object.entries(causeChain(error)).map(([depth, { type, message }]) => (
          <p key={depth} className="wrap-anywhere whitespace-pre-wrap">
            <span className="font-medium text-danger">
              {depth !== "0" && "Caused by "}
              {type}:
            </span>{" "}
            {message}
          </p>
        ))}
      {error?.location ? <Source {...error.location} /> : <p className="wrap-anywhere font-mono text-xs">{path}</p>}
      {error?.stack && (
        <Disclosure summary="Stack">
          <CodeView text={error.stack} />
        </Disclosure>
      )}
      <p className="text-muted">Fix the cause and save the file to load it again.</p>
    </div>
  );
}

function Source({ file, line, column, lineText }: SourceLocation) {
  const place = `${file}:${line}:${column}`;
  return (
    <div className="overflow-hidden rounded-lg border font-mono text-xs">
      <div className="flex items-center justify-between gap-2 bg-sunken py-1 pr-1 pl-3 text-muted">
        <span className="wrap-anywhere">{place}</span>
        <CopyButton label="Copy location" text={place} />
      </div>
      {lineText && (
        <pre className="flex gap-4 border-t px-3 py-2.5">
          <span className="select-none text-faint">{line}</span>
          <code className="wrap-anywhere whitespace-pre-wrap">
            {lineText.slice(0, column - 1)}
            <span className="underline decoration-danger decoration-wavy underline-offset-4">
              {lineText.slice(column - 1)}
            </span>
          </code>
        </pre>
      )}
    </div>
  );
}
