import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** `pnpm test:claude-code` runs these, because the workspace does not install what they need. */
const WITH_SDK = "{packages,apps}/**/*.sdk.test.ts";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "claude-code" ? WITH_SDK : "{packages,apps,tooling}/**/*.test.ts"],
    exclude: ["**/node_modules/**", ...(mode === "claude-code" ? [] : [WITH_SDK])],
    // Many tests wait for other processes, so one worker more than there are cores keeps all busy.
    maxWorkers: availableParallelism() + 1,
    // These bound a hang. No test passes or fails on its speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
}));
