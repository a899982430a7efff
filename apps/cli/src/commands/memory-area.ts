import type { Area } from "./area.js";

export const memory: Area = {
  commands: {
    "memory remember": () => import("./memory/remember.js"),
    "memory recall": () => import("./memory/recall.js"),
    "memory memories": () => import("./memory/memories.js"),
    "memory forget": () => import("./memory/forget.js"),
    "memory migrate": () => import("./memory/migrate.js"),
    "memory prime": () => import("./memory/prime.js"),
  },
  topics: {
    memory: "Keep notes and conventions that sessions start with.",
  },
};
