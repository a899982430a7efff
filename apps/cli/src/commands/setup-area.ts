import type { Area } from "./area.js";

export const setup: Area = {
  commands: {
    init: () => import("./init.js"),
    backup: () => import("./backup.js"),
    ui: () => import("./ui.js"),
  },
  topics: {},
};
