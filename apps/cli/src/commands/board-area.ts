import type { Area } from "./area.js";

export const board: Area = {
  commands: {
    "board create": () => import("./board/create.js"),
    "board list": () => import("./board/list.js"),
    "board show": () => import("./board/show.js"),
    "board next": () => import("./board/next.js"),
    "board blocked": () => import("./board/blocked.js"),
    "board claim": () => import("./board/claim.js"),
    "board update": () => import("./board/update.js"),
    "board close": () => import("./board/close.js"),
    "board dep add": () => import("./board/dep/add.js"),
    "board dep remove": () => import("./board/dep/remove.js"),
    "board search": () => import("./board/search.js"),
    "board prime": () => import("./board/prime.js"),
  },
  topics: {
    board: "Keep the project's work items.",
    "board dep": "Say which items wait for which.",
  },
};
