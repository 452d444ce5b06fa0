import { Image } from "lucide-react";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { ExternalLink } from "../external-link.tsx";
import { CodeBlock } from "./code-block.tsx";

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Fetching an image would tell its host what the model put in the address, so that takes a click.
  img: ({ src, alt }) => (
    <ExternalLink href={src}>
      <Image className="mr-1 inline align-[-2px]" />
      {alt || "Image"}
    </ExternalLink>
  ),
  pre({ node }) {
    const code = node?.children[0];
    const text = code?.type === "element" ? code.children[0] : undefined;
    return <CodeBlock code={text?.type === "text" ? text.value : ""} />;
  },
  table: ({ children }) => (
    <div className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
};

/** Raw HTML stays text. While `isOpen`, marks that have not been closed yet are closed for now. */
export const Prose = memo(({ text, isOpen }: { text: string; isOpen: boolean }) => (
  <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
    {isOpen ? remend(text, { linkMode: "text-only", katex: false }) : text}
  </ReactMarkdown>
));

/** The parser's first run costs many times a later one. */
export const warmUp = () => void ReactMarkdown({ remarkPlugins: PLUGINS, children: "Some **text**\n\n- an `item`" });
