import clsx from "clsx";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const TONES = {
  neutral: { icon: Info, box: "bg-sunken", mark: "text-faint" },
  warning: { icon: TriangleAlert, box: "border-warning/25 bg-warning/5", mark: "text-warning" },
  danger: { icon: CircleAlert, box: "border-danger/25 bg-danger/5", mark: "text-danger" },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  title?: string;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, action, className, children }: NoticeProps) {
  const { icon: Icon, box, mark } = TONES[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "note"}
      className={clsx("flex items-start gap-2 rounded-lg border px-3 py-2 text-sm", box, className)}
    >
      <Icon className={clsx("mt-0.75", mark)} />
      <div className="wrap-anywhere min-w-0 flex-1">
        {title && <p className="font-medium">{title}</p>}
        <div className={clsx(title && "text-muted")}>{children}</div>
      </div>
      {action}
    </div>
  );
}
