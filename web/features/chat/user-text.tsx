import { LiteralText } from "../../ui/readable-value.tsx";

export const UserText = ({ text }: { text: string }) => (
  <LiteralText text={text} className="self-end rounded-xl bg-hover px-3.5 py-2 text-base" />
);
