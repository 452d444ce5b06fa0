import { Redirect } from "wouter";
import { useEntities } from "../../state/entities.ts";
import { entityPath } from "../../state/url.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";

export function HomePage() {
  const query = useEntities();
  if (!query.data) return <QueryFallback query={query} />;
  const [first] = query.data.entities;
  return first && <Redirect href={entityPath(first.id)} replace />;
}
