import { Link } from "wouter";
import { buttonClass } from "../../ui/button.tsx";

export const ClearFilters = ({ page }: { page: string }) => (
  <Link href={page} className={buttonClass()}>
    Clear the filters
  </Link>
);

export const WaysToStart = () => (
  <>
    <Link href="/" className={buttonClass()}>
      Run an agent
    </Link>
    <Link href="/telemetry" className={buttonClass("ghost")}>
      Receive or import telemetry
    </Link>
  </>
);
