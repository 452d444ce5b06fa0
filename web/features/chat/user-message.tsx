import type { Part } from "../../../server/protocol/message.ts";
import { LiteralText } from "../../ui/readable-value.tsx";
import { FileView } from "./file-view.tsx";

export const UserMessage = ({ parts }: { parts: Part[] }) => (
  <div className="mb-1 ml-8 flex flex-col items-end gap-1.5">
    {Object.entries(parts).map(([key, part]) => {
      if (part.type === "file") return <FileView key={key} file={part} />;
      if (part.type !== "text") return null;
      return <LiteralText key={key} text={part.text} className="self-end rounded-xl bg-hover px-3.5 py-2 text-base" />;
    })}
  </div>
);
