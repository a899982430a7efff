import type { CommandClass } from "../shell/command.js";

/** The commands of one part of the product, under the words that follow `nxs`. */
export interface Area {
  /** Only the one that was typed is loaded. */
  commands: Record<string, () => Promise<{ default: CommandClass }>>;
  /** What each group of commands is for. */
  topics: Record<string, string>;
}
