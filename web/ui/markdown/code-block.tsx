import { CodeView } from "../code-view.tsx";

export const CodeBlock = ({ code }: { code: string }) => (
  <CodeView text={code.replace(/\r?\n$/, "")} className="rounded-lg border bg-sunken" />
);
