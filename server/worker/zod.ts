// The zod that entities get when their project has no other: one file loads faster than the package's many.
export * from "zod";
export { default } from "zod";
