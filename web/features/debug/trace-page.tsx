import { Activity } from "lucide-react";
import { useParams } from "wouter";
import { EmptyState } from "../../ui/empty-state.tsx";
import { PageHeader } from "../rail/page-header.tsx";

export function TracePage() {
  const { traceId = "" } = useParams();
  return (
    <>
      <PageHeader title="Trace" />
      <EmptyState icon={Activity} title={traceId} />
    </>
  );
}
