import type { Area } from "./area.js";

export const sync: Area = {
  commands: {
    name: () => import("./name.js"),
    "sync daemon": () => import("./sync/daemon/run.js"),
    "sync daemon install": () => import("./sync/daemon/install.js"),
    "sync daemon status": () => import("./sync/daemon/status.js"),
    "sync daemon uninstall": () => import("./sync/daemon/uninstall.js"),
    "sync bind": () => import("./sync/bind.js"),
    "sync unbind": () => import("./sync/unbind.js"),
    "sync key": () => import("./sync/key.js"),
    "sync machines": () => import("./sync/machines.js"),
    "sync now": () => import("./sync/now.js"),
    "sync held": () => import("./sync/held.js"),
    "sync trust add": () => import("./sync/trust/add.js"),
    "sync trust list": () => import("./sync/trust/list.js"),
    "sync trust remove": () => import("./sync/trust/remove.js"),
  },
  topics: {
    sync: "Work with other workspaces and machines.",
    "sync trust": "Say which workspaces and machines may start work here.",
  },
};
