import { CircleAlert } from "lucide-react";
import { Component, type ReactNode, Suspense } from "react";
import { type Failure, toFailure } from "../../server/protocol/failure.ts";
import { Button } from "./button.tsx";
import { EmptyState } from "./empty-state.tsx";
import { useLazyLoads } from "./lazy-named.ts";
import { Loading } from "./spinner.tsx";

interface BoundaryProps {
  /** What is inside, such as "The debug panel". */
  name: string;
  /** A change clears the error. */
  resetKey?: unknown;
  children: ReactNode;
}

function UntilLoaded({ children }: { children: ReactNode }) {
  useLazyLoads();
  return <Suspense fallback={<Loading />}>{children}</Suspense>;
}

/** Keeps a panel's crash, and its wait for lazy code, from the rest of the page. */
export class Boundary extends Component<BoundaryProps, { failure?: Failure }> {
  override state: { failure?: Failure } = {};

  static getDerivedStateFromError = (thrown: unknown) => ({ failure: toFailure(thrown) });

  override componentDidUpdate({ resetKey }: BoundaryProps) {
    if (this.state.failure && resetKey !== this.props.resetKey) this.setState({ failure: undefined });
  }

  override render() {
    const { failure } = this.state;
    if (!failure) return <UntilLoaded>{this.props.children}</UntilLoaded>;
    return (
      <EmptyState
        icon={CircleAlert}
        title={`${this.props.name} could not be shown`}
        action={<Button onClick={() => location.reload()}>Reload the page</Button>}
      >
        {failure.message}
      </EmptyState>
    );
  }
}
