import type { Area } from "./area.js";

export const sync: Area = {
  commands: {
    name: () => import("./name.js"),
    "sync trust add": () => import("./sync/trust/add.js"),
    "sync trust list": () => import("./sync/trust/list.js"),
    "sync trust remove": () => import("./sync/trust/remove.js"),
  },
  topics: {
    sync: "Work with other workspaces and machines.",
    "sync trust": "Say which workspaces and machines may start work here.",
  },
};
