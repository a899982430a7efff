import type { Area } from "./area.js";

export const team: Area = {
  commands: {
    prime: () => import("./prime.js"),
    check: () => import("./check.js"),
    "personas migrate": () => import("./personas/migrate.js"),
    "personas prompt": () => import("./personas/prompt.js"),
  },
  topics: { personas: "Inspect and migrate the declared personas." },
};
