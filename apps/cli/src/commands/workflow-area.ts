import type { Area } from "./area.js";

export const workflow: Area = {
  commands: {
    "workflow start": () => import("./workflow/start.js"),
    "workflow get": () => import("./workflow/get.js"),
    "workflow read": () => import("./workflow/read.js"),
    "workflow submit": () => import("./workflow/submit.js"),
    "workflow list": () => import("./workflow/list.js"),
    audit: () => import("./audit.js"),
    "gateway serve": () => import("./gateway/serve.js"),
  },
  topics: {
    workflow: "Start workflows and move them on.",
    gateway: "Serve rules and workflows to an MCP client.",
  },
};
