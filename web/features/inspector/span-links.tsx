import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "wouter";
import { followersOf, type OuterFollowers, senderOf, sourcesOf } from "../../../server/trace/links.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { api } from "../../api/client.ts";
import { formatTime } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Paged, ShowMore } from "./paged.tsx";
import { Section } from "./section.tsx";
import { SpanName } from "./span-label.tsx";
import { LIST_ROW, SpanLink } from "./span-link.tsx";
import { spanPath } from "./use-span-detail.ts";

/** A span's links, both ways, within its trace and beyond. */
export function SpanLinks({ trace: { tree, traceId = "" }, node }: { trace: OpenTrace; node: SpanNode }) {
  const senders = [...new Set(sourcesOf(tree, node).map(senderOf))];
  const elsewhere = node.row.links?.filter(({ spanId }) => !tree.byId.has(spanId)) ?? [];
  const followers = useMemo(() => followersOf(tree, node), [tree, node]);
  const [limit, setLimit] = useState(10);
  const { items, count } = useQuery({
    queryKey: ["traces", traceId, "followers", node.row.id, limit],
    queryFn: () => api.get<OuterFollowers>(`${spanPath(traceId, node.row.id)}/followers`, { limit }),
    placeholderData: (previous) => previous,
  }).data ?? { items: [], count: 0 };
  const toLink = (other: SpanNode) => <SpanLink key={other.row.id} tree={tree} node={other} />;
  return (
    <>
      {senders.length + elsewhere.length > 0 && (
        <Section title="Follows from">
          <div className="flex flex-col">
            <Paged items={senders}>{toLink}</Paged>
            <Paged items={elsewhere}>
              {(link, index) => (
                <OuterLink key={index} {...link}>
                  Span {link.spanId.slice(0, 8)} of trace {link.traceId.slice(0, 8)}
                </OuterLink>
              )}
            </Paged>
          </div>
        </Section>
      )}
      {followers.length + count > 0 && (
        <Section title="Leads to">
          <div className="flex flex-col">
            <Paged items={followers}>{toLink}</Paged>
            {items.map(({ traceId, row }) => (
              <OuterLink key={traceId + row.id} traceId={traceId} spanId={row.id}>
                <SpanName row={row} className="flex-1" />{" "}
                <span className="shrink-0 text-muted tabular-nums">{formatTime(row.startMs)}</span>
              </OuterLink>
            ))}
            <ShowMore rest={count - items.length} onClick={() => setLimit(limit * 3)} />
          </div>
        </Section>
      )}
    </>
  );
}

const OuterLink = ({ traceId, spanId, children }: { traceId: string; spanId: string; children: ReactNode }) => (
  <Link href={`/traces/${traceId}?span=${spanId}`} className={LIST_ROW}>
    <ArrowUpRight className="text-faint" />
    {children}
  </Link>
);
