import type { Area } from "./area.js";

export const team: Area = {
  commands: {
    prime: () => import("./prime.js"),
    "personas prompt": () => import("./personas/prompt.js"),
  },
  topics: { personas: "Inspect the declared personas." },
};
