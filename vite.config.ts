import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";
import { writeNotices } from "./server/packaging/notices.mjs";

/** Stylesheets pull these in, so they are not among the modules. */
const STYLE_PACKAGES = ["tailwindcss", "@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"];

const notices: Plugin = {
  name: "notices",
  writeBundle({ dir }) {
    const styles = STYLE_PACKAGES.map((name) => `node_modules/${name}`);
    writeNotices(`${dir}/THIRD-PARTY-NOTICES.md`, [...this.getModuleIds(), ...styles]);
  },
};

export default defineConfig({
  root: "web",
  // Relative asset URLs let the app live under any path prefix.
  base: "./",
  logLevel: "warn",
  plugins: [react(), tailwind(), notices],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // A test holds the first script to its real budget, which is in gzipped bytes.
    chunkSizeWarningLimit: 800,
    // A dependency's "use no memo" means nothing in a bundle.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  test: {
    root: ".",
    include: ["{server,web}/**/*.test.ts"],
    alias: { "agent-devui": new URL("server/index.ts", import.meta.url).pathname },
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
