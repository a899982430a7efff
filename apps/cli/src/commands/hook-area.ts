import type { Area } from "./area.js";

export const hook: Area = {
  commands: {
    "hook install": () => import("./hook/install.js"),
    "hook uninstall": () => import("./hook/uninstall.js"),
    "hook run": () => import("./hook/run.js"),
  },
  topics: { hook: "Hold your own Claude Code session with the guards of gateway.yaml." },
};
