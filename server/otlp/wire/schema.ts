// OTLP's messages by their field numbers, under the names of OTLP/JSON, so that both encodings are read by one code.
// It is proto2, where a field that was sent as zero can be told from one that was not sent.
export const SCHEMA = `
syntax = "proto2";

message traces { repeated ResourceSpans resourceSpans = 1; }
message metrics { repeated ResourceMetrics resourceMetrics = 1; }
message logs { repeated ResourceLogs resourceLogs = 1; }

message Reply { optional PartialSuccess partialSuccess = 1; }
message PartialSuccess { optional int64 rejected = 1; optional string errorMessage = 2; }
message RpcStatus { optional int32 code = 1; optional string message = 2; }

message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; optional string schemaUrl = 3; }
message ResourceMetrics { optional Resource resource = 1; repeated ScopeMetrics scopeMetrics = 2; optional string schemaUrl = 3; }
message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scopeLogs = 2; optional string schemaUrl = 3; }
message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; optional string schemaUrl = 3; }
message ScopeMetrics { optional Scope scope = 1; repeated Metric metrics = 2; optional string schemaUrl = 3; }
message ScopeLogs { optional Scope scope = 1; repeated LogRecord logRecords = 2; optional string schemaUrl = 3; }

message Resource { repeated KeyValue attributes = 1; optional uint32 droppedAttributesCount = 2; }
message Scope {
  optional string name = 1; optional string version = 2;
  repeated KeyValue attributes = 3; optional uint32 droppedAttributesCount = 4;
}
message KeyValue { optional string key = 1; optional AnyValue value = 2; }
message AnyValue {
  optional string stringValue = 1; optional bool boolValue = 2; optional int64 intValue = 3; optional double doubleValue = 4;
  optional ArrayValue arrayValue = 5; optional KeyValueList kvlistValue = 6; optional bytes bytesValue = 7;
}
message ArrayValue { repeated AnyValue values = 1; }
message KeyValueList { repeated KeyValue values = 1; }

message Span {
  optional bytes traceId = 1; optional bytes spanId = 2; optional string traceState = 3; optional bytes parentSpanId = 4;
  optional string name = 5; optional int32 kind = 6; optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
  repeated KeyValue attributes = 9; optional uint32 droppedAttributesCount = 10;
  repeated Event events = 11; optional uint32 droppedEventsCount = 12;
  repeated Link links = 13; optional uint32 droppedLinksCount = 14;
  optional Status status = 15; optional fixed32 flags = 16;
}
message Event {
  optional fixed64 timeUnixNano = 1; optional string name = 2;
  repeated KeyValue attributes = 3; optional uint32 droppedAttributesCount = 4;
}
message Link {
  optional bytes traceId = 1; optional bytes spanId = 2; optional string traceState = 3;
  repeated KeyValue attributes = 4; optional uint32 droppedAttributesCount = 5; optional fixed32 flags = 6;
}
message Status { optional string message = 2; optional int32 code = 3; }

message LogRecord {
  optional fixed64 timeUnixNano = 1; optional int32 severityNumber = 2; optional string severityText = 3;
  optional AnyValue body = 5; repeated KeyValue attributes = 6; optional bytes traceId = 9; optional bytes spanId = 10;
  optional fixed64 observedTimeUnixNano = 11; optional string eventName = 12;
}

message Metric {
  optional string name = 1; optional string description = 2; optional string unit = 3;
  optional Numbers gauge = 5; optional Numbers sum = 7; optional Histograms histogram = 9;
  optional Exponentials exponentialHistogram = 10; optional Summaries summary = 11;
}
message Numbers { repeated NumberPoint dataPoints = 1; optional int32 aggregationTemporality = 2; optional bool isMonotonic = 3; }
message Histograms { repeated HistogramPoint dataPoints = 1; optional int32 aggregationTemporality = 2; }
message Exponentials { repeated ExponentialPoint dataPoints = 1; optional int32 aggregationTemporality = 2; }
message Summaries { repeated SummaryPoint dataPoints = 1; }
message NumberPoint {
  optional fixed64 startTimeUnixNano = 2; optional fixed64 timeUnixNano = 3; optional double asDouble = 4;
  optional sfixed64 asInt = 6; repeated KeyValue attributes = 7; optional uint32 flags = 8;
}
message HistogramPoint {
  optional fixed64 startTimeUnixNano = 2; optional fixed64 timeUnixNano = 3; optional fixed64 count = 4; optional double sum = 5;
  repeated fixed64 bucketCounts = 6; repeated double explicitBounds = 7; repeated KeyValue attributes = 9;
  optional uint32 flags = 10; optional double min = 11; optional double max = 12;
}
message ExponentialPoint {
  repeated KeyValue attributes = 1; optional fixed64 startTimeUnixNano = 2; optional fixed64 timeUnixNano = 3;
  optional fixed64 count = 4; optional double sum = 5; optional sint32 scale = 6; optional fixed64 zeroCount = 7;
  optional Buckets positive = 8; optional Buckets negative = 9; optional uint32 flags = 10;
  optional double min = 12; optional double max = 13;
}
message Buckets { optional sint32 offset = 1; repeated uint64 bucketCounts = 2; }
message SummaryPoint {
  optional fixed64 startTimeUnixNano = 2; optional fixed64 timeUnixNano = 3; optional fixed64 count = 4; optional double sum = 5;
  repeated Quantile quantileValues = 6; repeated KeyValue attributes = 7; optional uint32 flags = 8;
}
message Quantile { optional double quantile = 1; optional double value = 2; }
`;
