import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { VERSION } from "../protocol/version.ts";

/** Our defaults, under `OTEL_SERVICE_NAME`, `OTEL_SERVICE_VERSION` and `OTEL_RESOURCE_ATTRIBUTES`. */
export function createResource(): Resource {
  const defaults = {
    "service.name": "agent_framework",
    "service.version": process.env.OTEL_SERVICE_VERSION || VERSION,
  };
  return defaultResource()
    .merge(resourceFromAttributes(defaults))
    .merge(detectResources({ detectors: [envDetector] }));
}

/** The SDK keeps only 128 of each by default, which a wide fan-in exceeds. */
export const SPAN_LIMITS = {
  attributeCountLimit: 100_000,
  linkCountLimit: 100_000,
  eventCountLimit: 100_000,
  attributeValueLengthLimit: Number.POSITIVE_INFINITY,
};
