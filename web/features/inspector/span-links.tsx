import { ArrowUpRight } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { followersOf, senderOf, sourcesOf } from "../../../server/trace/links.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Paged } from "./paged.tsx";
import { Section } from "./section.tsx";
import { LIST_ROW, SpanLink } from "./span-link.tsx";

/** A span's links, both ways. */
export function SpanLinks({ trace: { tree }, node }: { trace: OpenTrace; node: SpanNode }) {
  const senders = [...new Set(sourcesOf(tree, node).map(senderOf))];
  const elsewhere = node.row.links?.filter(({ spanId }) => !tree.byId.has(spanId)) ?? [];
  const followers = useMemo(() => followersOf(tree, node), [tree, node]);
  const toLink = (other: SpanNode) => <SpanLink key={other.row.id} tree={tree} node={other} />;
  return (
    <>
      {senders.length + elsewhere.length > 0 && (
        <Section title="Follows from">
          <div className="flex flex-col">
            <Paged items={senders}>{toLink}</Paged>
            <Paged items={elsewhere}>
              {({ traceId, spanId }, index) => (
                <Link key={index} href={`/traces/${traceId}?span=${spanId}`} className={LIST_ROW}>
                  <ArrowUpRight className="text-faint" />
                  Span {spanId.slice(0, 8)} of trace {traceId.slice(0, 8)}
                </Link>
              )}
            </Paged>
          </div>
        </Section>
      )}
      {followers.length > 0 && (
        <Section title="Leads to">
          <div className="flex flex-col">
            <Paged items={followers}>{toLink}</Paged>
          </div>
        </Section>
      )}
    </>
  );
}
