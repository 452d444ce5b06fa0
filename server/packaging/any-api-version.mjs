import { readFileSync } from "node:fs";

const CHECKS = /!(\w+\.)?isCompatible\(api\.version\)|api\.version !== "[\d.]+"/g;

/**
 * The OpenTelemetry API ignores providers that an older copy of it has registered, so a bundled copy would record
 * nothing in an app that is one minor version behind. We call nothing that 1.9 lacks, and so take the checks out.
 */
export const anyApiVersion = {
  name: "any-api-version",
  setup(build) {
    build.onLoad({ filter: /@opentelemetry[\\/]api[\\/].*global-utils\.[cm]js$/ }, ({ path }) => {
      const code = readFileSync(path, "utf8");
      if (code.match(CHECKS)?.length !== 2) throw new Error(`The version checks in ${path} have changed.`);
      return { contents: code.replace(CHECKS, "false") };
    });
  },
};
