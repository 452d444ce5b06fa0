import type { Span } from "../../../server/trace/span.ts";
import { exceptionOf } from "../../../server/trace/stack.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { ErrorView } from "./error-view.tsx";
import { spanPath } from "./use-span-detail.ts";

export function SpanError({ trace, span, type }: { trace: OpenTrace; span: Span; type: string }) {
  const sourcePath = trace.run && `${spanPath(span.traceId, span.spanId)}/source`;
  return <ErrorView type={type} {...exceptionOf(span)} sourcePath={sourcePath} />;
}
