import { CircleAlert } from "lucide-react";
import { Button } from "./button.tsx";
import { EmptyState } from "./empty-state.tsx";
import { Loading } from "./spinner.tsx";

/** Stands in for a query that has no data: it is either loading or has failed. */
export function QueryFallback({ query }: { query: { error: Error | null; refetch(): unknown } }) {
  if (!query.error) return <Loading />;
  const retry = <Button onClick={() => query.refetch()}>Try again</Button>;
  return (
    <EmptyState icon={CircleAlert} title="This could not be loaded" action={retry}>
      {query.error.message}
    </EmptyState>
  );
}
