import type { Area } from "./area.js";

export const setup: Area = {
  commands: {
    init: () => import("./init.js"),
    ui: () => import("./ui.js"),
    doctor: () => import("./doctor.js"),
    backup: () => import("./backup.js"),
    completion: () => import("./completion/script.js"),
    "completion suggest": () => import("./completion/suggest.js"),
  },
  topics: {},
};
