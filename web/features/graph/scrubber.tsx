import { ChevronLeft, ChevronRight } from "lucide-react";
import { select } from "../../state/selection.ts";
import { IconButton } from "../../ui/button.tsx";
import { formatCount, formatNumber } from "../../ui/format.ts";

interface ScrubberProps {
  step?: number;
  lastStep: number;
  onChange(step: number | undefined): void;
}

/** Goes from the input, through each superstep, to one stop more for the latest state. */
export function Scrubber({ step, lastStep, onChange }: ScrubberProps) {
  const latest = lastStep + 1;
  const position = step ?? latest;
  function goTo(next: number): void {
    // The superstep's details take the place of a selection's.
    if (step === undefined) select(undefined);
    onChange(next >= latest ? undefined : Math.max(0, next));
  }
  const text =
    step === undefined
      ? formatCount(lastStep, "step")
      : step
        ? `${formatNumber(step)} of ${formatNumber(lastStep)}`
        : "Input";
  return (
    <div className="flex min-w-0 flex-1 items-center">
      <IconButton
        size="sm"
        icon={ChevronLeft}
        label="Previous superstep"
        aria-disabled={position === 0}
        onClick={() => goTo(position - 1)}
      />
      <IconButton
        size="sm"
        icon={ChevronRight}
        label="Next superstep"
        aria-disabled={position === latest}
        onClick={() => goTo(position + 1)}
      />
      <input
        type="range"
        aria-label="Superstep"
        aria-valuetext={step === undefined ? "Latest" : text}
        min={0}
        max={latest}
        value={position}
        onChange={({ target }) => goTo(target.valueAsNumber)}
        className="mx-1.5 h-6 w-full min-w-0 max-w-72 cursor-pointer appearance-none bg-[linear-gradient(var(--color-line-strong)_0_0)] bg-size-[100%_3px] bg-center bg-no-repeat [&::-moz-range-thumb]:size-3 [&::-moz-range-thumb]:rounded-full [&::-moz-range-thumb]:border-0 [&::-moz-range-thumb]:bg-accent-solid [&::-webkit-slider-thumb]:size-3 [&::-webkit-slider-thumb]:appearance-none [&::-webkit-slider-thumb]:rounded-full [&::-webkit-slider-thumb]:bg-accent-solid"
      />
      {/* Wide enough for any step, so that the slider keeps its length while it is dragged. */}
      <span
        style={{ width: `${2 * formatNumber(lastStep).length + 5}ch` }}
        className="shrink-0 whitespace-nowrap text-faint text-xs tabular-nums"
      >
        {text}
      </span>
    </div>
  );
}
