import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps,tooling}/**/*.test.ts"],
    // `pnpm test:claude-code` runs the second kind.
    exclude: ["**/node_modules/**", "**/*.sdk.test.ts"],
    // These bound a hang. No test passes or fails on its speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
