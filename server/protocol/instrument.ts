// A metric as data, so that it can be measured in one process and recorded in another.
import type { Attributes, Context, Meter } from "@opentelemetry/api";

export interface InstrumentDefinition {
  kind: "histogram" | "counter";
  name: string;
  unit: string;
  description: string;
  boundaries?: number[];
}

type Recorder = (value: number, attributes: Attributes, at?: Context) => void;
const recorders = new WeakMap<Meter, Map<string, Recorder>>();

/** Creates the instrument on first use. */
export function recordOn(meter: Meter, instrument: InstrumentDefinition, ...measurement: Parameters<Recorder>): void {
  const byName = recorders.get(meter) ?? new Map<string, Recorder>();
  if (!byName.has(instrument.name))
    recorders.set(meter, byName.set(instrument.name, createRecorder(meter, instrument)));
  byName.get(instrument.name)?.(...measurement);
}

function createRecorder(meter: Meter, { kind, name, boundaries, unit, description }: InstrumentDefinition): Recorder {
  if (kind === "counter") {
    const counter = meter.createCounter(name, { unit, description });
    return counter.add.bind(counter);
  }
  const advice = { explicitBucketBoundaries: boundaries };
  const histogram = meter.createHistogram(name, { unit, description, advice });
  return histogram.record.bind(histogram);
}
