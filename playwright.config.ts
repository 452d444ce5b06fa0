import { defineConfig } from "@playwright/test";
import { findChromium } from "./.ci/chromium.mjs";

export default defineConfig({
  testDir: "web/e2e",
  testMatch: "*.spec.ts",
  reporter: "list",
  workers: 2,
  // A test that passes only on a retry is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: findChromium() } },
});
