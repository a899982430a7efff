import type { CommandClass } from "../shell/command.js";

/** Every command, under the words that follow `nxs`. Only the one that was typed is loaded. */
export const COMMANDS: Record<string, () => Promise<{ default: CommandClass }>> = {
  prime: () => import("./prime.js"),
  "personas prompt": () => import("./personas/prompt.js"),
  "chat list": () => import("./chat/list.js"),
  "chat send": () => import("./chat/send.js"),
  "chat reply": () => import("./chat/reply.js"),
  "chat wait": () => import("./chat/wait.js"),
  "chat status": () => import("./chat/status.js"),
  "chat resume": () => import("./chat/resume.js"),
  "chat threads list": () => import("./chat/threads/list.js"),
  "chat threads show": () => import("./chat/threads/show.js"),
  "chat transcript show": () => import("./chat/transcript/show.js"),
};

/** What each group of commands is for. The empty name is the whole tree. */
export const TOPICS: Record<string, string> = {
  "": "Troupe runs a team of AI agents that is declared in files and committed with the code.",
  personas: "Inspect the declared personas.",
  chat: "Give work to personas, follow it and read their answers.",
  "chat threads": "Read conversations.",
  "chat transcript": "Read what a session said and did.",
};

/** Each program is one topic of the tree under a name of its own. */
export const PROGRAMS = { nxs: "", nxc: "chat" } as const;

export type Program = keyof typeof PROGRAMS;
