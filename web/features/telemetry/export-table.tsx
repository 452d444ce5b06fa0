import clsx from "clsx";
import { type ExportStatus, ITEM_NAMES } from "../../../server/protocol/telemetry.ts";
import { Badge } from "../../ui/badge.tsx";
import { formatNumber, formatTime } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { EXPORT_STATES } from "./export-states.ts";

const COUNTS = { sent: "Sent", queued: "Waiting", dropped: "Dropped" } as const;

export function ExportTable({ exports }: { exports: ExportStatus[] }) {
  // The three signals of a backend usually fail for one reason.
  const errors = new Map(
    exports.flatMap(({ lastError, state }) => (lastError ? [[lastError.message, { ...lastError, state }]] : [])),
  );
  return (
    <>
      <div className="overflow-x-auto rounded-lg border">
        <table
          aria-label="Export"
          className="w-full whitespace-nowrap text-left tabular-nums [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5"
        >
          <thead className="bg-sunken text-faint text-xs [&_th]:font-medium">
            <tr>
              <th>Signal</th>
              <th>Destination</th>
              <th>Protocol</th>
              <th>State</th>
              {Object.values(COUNTS).map((label) => (
                <th key={label} className="text-right">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {exports.map((status) => (
              <ExportRow key={`${status.protocol} ${status.signal}`} status={status} />
            ))}
          </tbody>
        </table>
      </div>
      {[...errors.values()].map(({ message, at, state }) => {
        const { tone } = EXPORT_STATES[state];
        return (
          <Notice
            key={message}
            tone={tone === "danger" || tone === "warning" ? tone : "neutral"}
            title={`Last error, ${formatTime(at)}`}
          >
            {message}
          </Notice>
        );
      })}
    </>
  );
}

function ExportRow({ status }: { status: ExportStatus }) {
  const { label, tone } = EXPORT_STATES[status.state];
  return (
    <tr className="border-t">
      <th scope="row" className="font-medium capitalize">
        {status.signal}
      </th>
      <td className="max-w-72 truncate font-mono text-xs" title={status.endpoint}>
        {status.endpoint}
      </td>
      <td>{status.protocol}</td>
      <td>
        <Badge
          tone={tone}
          title={status.state === "unsupported" ? `This backend takes no ${status.signal}` : undefined}
        >
          {label}
        </Badge>
      </td>
      {(Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((count) => (
        <td
          key={count}
          title={ITEM_NAMES[status.signal]}
          className={clsx("text-right", status[count] === 0 ? "text-faint" : count === "dropped" && "text-danger")}
        >
          {formatNumber(status[count])}
        </td>
      ))}
    </tr>
  );
}
