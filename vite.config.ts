import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: "web",
  // Relative asset URLs let the app live under any path prefix.
  base: "./",
  plugins: [react(), tailwind()],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // A test holds the first script to its real budget, which is in gzipped bytes.
    chunkSizeWarningLimit: 800,
  },
  test: {
    root: ".",
    include: ["{server,web}/**/*.test.ts"],
    alias: { "agent-devui": new URL("server/index.ts", import.meta.url).pathname },
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
});
