import type { CommandClass } from "../shell/command.js";

/** By the words that follow `nxs`, in the order of the help. Only the one that was typed is loaded. */
export const COMMANDS: Record<string, () => Promise<{ default: CommandClass }>> = {
  init: () => import("./init.js"),
  ui: () => import("./ui.js"),
  doctor: () => import("./doctor.js"),
  backup: () => import("./backup.js"),
  completion: () => import("./completion/script.js"),
  "completion suggest": () => import("./completion/suggest.js"),

  prime: () => import("./prime.js"),
  check: () => import("./check.js"),
  "personas migrate": () => import("./personas/migrate.js"),
  "personas prompt": () => import("./personas/prompt.js"),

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

  "memory remember": () => import("./memory/remember.js"),
  "memory recall": () => import("./memory/recall.js"),
  "memory memories": () => import("./memory/memories.js"),
  "memory forget": () => import("./memory/forget.js"),
  "memory migrate": () => import("./memory/migrate.js"),
  "memory prime": () => import("./memory/prime.js"),

  "skills list": () => import("./skills/list.js"),
  "skills search": () => import("./skills/search.js"),
  "skills show": () => import("./skills/show.js"),
  "skills hash": () => import("./skills/hash.js"),

  "workflow start": () => import("./workflow/start.js"),
  "workflow get": () => import("./workflow/get.js"),
  "workflow read": () => import("./workflow/read.js"),
  "workflow submit": () => import("./workflow/submit.js"),
  "workflow list": () => import("./workflow/list.js"),
  audit: () => import("./audit.js"),
  "gateway serve": () => import("./gateway/serve.js"),

  "hook install": () => import("./hook/install.js"),
  "hook uninstall": () => import("./hook/uninstall.js"),
  "hook run": () => import("./hook/run.js"),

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
};

/** What each group of commands is for. The empty name is the whole tree. */
export const TOPICS: Record<string, string> = {
  "": "Troupe runs a team of AI agents that is declared in files and committed with the code.",
  personas: "Inspect and migrate the declared personas.",
  chat: "Give work to personas, follow it and read their answers.",
  "chat threads": "Read conversations.",
  "chat transcript": "Read what a session said and did.",
  board: "Keep the project's work items.",
  "board dep": "Say which items wait for which.",
  memory: "Keep notes and conventions that sessions start with.",
  skills: "Find and read the rules that agents are handed as they act.",
  workflow: "Start workflows and move them on.",
  gateway: "Serve rules and workflows to an MCP client.",
  hook: "Hold your own Claude Code session with the guards of gateway.yaml.",
  sync: "Work with other workspaces and machines.",
  "sync trust": "Say which workspaces and machines may start work here.",
};

/** Each program is one topic of the tree under a name of its own. */
export const PROGRAMS = { nxs: "", nxc: "chat", nxf: "board", nxm: "memory" } as const;

export type Program = keyof typeof PROGRAMS;
