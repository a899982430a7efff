import base from "../../../vitest.config.ts";

/** The tests that need the Claude Agent SDK, which the workspace does not install. */
export default {
  test: {
    ...base.test,
    include: ["{packages,apps}/**/*.sdk.test.ts"],
    exclude: ["**/node_modules/**"],
  },
};
