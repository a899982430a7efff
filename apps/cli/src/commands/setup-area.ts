import type { Area } from "./area.js";

export const setup: Area = {
  commands: {
    doctor: () => import("./doctor.js"),
    init: () => import("./init.js"),
    backup: () => import("./backup.js"),
    ui: () => import("./ui.js"),
  },
  topics: {},
};
