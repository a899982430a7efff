import type { Area } from "./area.js";

export const chat: Area = {
  commands: {
    "chat list": () => import("./chat/list.js"),
    "chat send": () => import("./chat/send.js"),
    "chat reply": () => import("./chat/reply.js"),
    "chat wait": () => import("./chat/wait.js"),
    "chat status": () => import("./chat/status.js"),
    "chat resume": () => import("./chat/resume.js"),
    "chat withdraw": () => import("./chat/withdraw.js"),
    "chat usage": () => import("./chat/usage.js"),
    "chat search": () => import("./chat/search.js"),
    "chat threads list": () => import("./chat/threads/list.js"),
    "chat threads show": () => import("./chat/threads/show.js"),
    "chat transcript show": () => import("./chat/transcript/show.js"),
    "chat guide": () => import("./chat/guide.js"),
  },
  topics: {
    chat: "Give work to personas, follow it and read their answers.",
    "chat threads": "Read conversations.",
    "chat transcript": "Read what a session said and did.",
  },
};
