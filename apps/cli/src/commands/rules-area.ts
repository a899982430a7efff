import type { Area } from "./area.js";

export const rules: Area = {
  commands: {
    "skills list": () => import("./skills/list.js"),
    "skills search": () => import("./skills/search.js"),
    "skills show": () => import("./skills/show.js"),
    "skills hash": () => import("./skills/hash.js"),
  },
  topics: {
    skills: "Find and read the rules that agents are handed as they act.",
  },
};
