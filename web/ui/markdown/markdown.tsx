import clsx from "clsx";
import { memo, Suspense, useEffect, useMemo, useRef, useState } from "react";
import { lazyNamed, useLazyLoads } from "../lazy-named.ts";
import { CodeBlock } from "./code-block.tsx";
import { type Segment, splitFinished, splitMarkdown } from "./segments.ts";
import "./markdown.css";

const Plain = ({ text }: { text: string; isOpen?: boolean }) => <p className="whitespace-pre-wrap">{text}</p>;

// A browser never retries an import that failed, as one does while the server restarts. Replies must stay readable.
const loadProse = () => import("./prose.tsx").catch(() => ({ Prose: Plain, warmUp() {} }));
const Prose = lazyNamed(loadProse, "Prose");
const WARM_UP_MS = 800;

/** Finished text up to this length is parsed at once, and whole if it needs to be. */
const WHOLE_LENGTH = 20_000;
/** Streaming text up to this length is parsed as it comes, however fast. */
const EAGER_LENGTH = 2000;
/** A segment that is first seen shorter than this is streaming at a pace that people read. */
const TRICKLE_LENGTH = 100;
const DWELL_MS = 120;

/** For a page that expects a reply: gets the parser ready after the first paint, so the reply does not stall on it. */
export function useWarmMarkdown(): void {
  useEffect(() => {
    const warm = () => loadProse().then(({ warmUp }) => setTimeout(warmUp));
    const timer = setTimeout(warm, WARM_UP_MS);
    return () => clearTimeout(timer);
  }, []);
}

/** Untrusted markdown of any length. While it streams, only its end is parsed again. */
export const Markdown = memo(({ text, isStreaming = false }: { text: string; isStreaming?: boolean }) => {
  const isLong = text.length > WHOLE_LENGTH;
  const segments = useMemo(
    () => (isStreaming || isLong ? splitMarkdown(text) : splitFinished(text)),
    [text, isStreaming, isLong],
  );
  const waits = isLong || (isStreaming && text.length > EAGER_LENGTH);
  return (
    <div className="markdown">
      {segments.map((segment, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: segments are only ever appended
        <SegmentView key={index} {...segment} isOpen={isStreaming && index === segments.length - 1} waits={waits} />
      ))}
    </div>
  );
});

/** One that `waits` stays plain text until it has been in view for a moment, so what rushes past is never parsed. */
const SegmentView = memo((props: Segment & { isOpen: boolean; waits: boolean }) => {
  const { kind, text, continuesList, isOpen, waits } = props;
  const [isParsed, setParsed] = useState(!waits || text.length < TRICKLE_LENGTH);
  useLazyLoads();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isParsed || !ref.current) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new IntersectionObserver((entries) => {
      clearTimeout(timer);
      if (entries.at(-1)?.isIntersecting) timer = setTimeout(setParsed, DWELL_MS, true);
    });
    observer.observe(ref.current);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [isParsed]);

  if (kind === "code") return <CodeBlock code={text} />;
  const plain = <Plain text={text} />;
  return (
    <div
      ref={ref}
      className={clsx(
        isParsed ? "segment" : "[contain-intrinsic-height:auto_600px] [content-visibility:auto]",
        continuesList && "mt-0!",
      )}
    >
      <Suspense fallback={plain}>{isParsed ? <Prose text={text} isOpen={isOpen} /> : plain}</Suspense>
    </div>
  );
});
