import type { Workspace, WorkspaceOptions } from "@troupe/engine";
import type { Terminal } from "../terminal/terminal.js";

/** Everything a command may touch outside itself. */
export interface Context {
  terminal: Terminal;
  env: Record<string, string | undefined>;
  stdin(): AsyncIterable<Uint8Array>;
  now(): number;
  /** From this call on, the first Ctrl-C aborts the signal instead of ending the process. */
  catchInterrupt(): AbortSignal;
  openWorkspace(options?: WorkspaceOptions): Promise<Workspace>;
}
