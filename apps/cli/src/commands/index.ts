import type { Area } from "./area.js";
import { board } from "./board-area.js";
import { chat } from "./chat-area.js";
import { hook } from "./hook-area.js";
import { memory } from "./memory-area.js";
import { rules } from "./rules-area.js";
import { setup } from "./setup-area.js";
import { sync } from "./sync-area.js";
import { team } from "./team-area.js";
import { workflow } from "./workflow-area.js";

const AREAS = [setup, team, chat, board, memory, rules, workflow, hook, sync];

export const COMMANDS: Area["commands"] = Object.assign({}, ...AREAS.map((area) => area.commands));

/** The empty name is the whole tree. */
export const TOPICS: Area["topics"] = Object.assign(
  { "": "Troupe runs a team of AI agents that is declared in files and committed with the code." },
  ...AREAS.map((area) => area.topics),
);

/** Each program is one topic of the tree under a name of its own. */
export const PROGRAMS = { nxs: "", nxc: "chat", nxf: "board", nxm: "memory" } as const;

export type Program = keyof typeof PROGRAMS;
