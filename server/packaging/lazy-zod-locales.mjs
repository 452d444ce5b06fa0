import { locales } from "zod";

const forward = (name) => `export const ${name} = () => fromDisk("zod").locales.${name}();`;

/** zod's translations are half of its size, and every process would parse them. This loads them when one is asked for. */
export const lazyZodLocales = {
  name: "lazy-zod-locales",
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: `import { createRequire } from "node:module";
        const fromDisk = createRequire(import.meta.url);
        ${Object.keys(locales).map(forward).join("\n")}`,
    }));
  },
};
