import type { Workspace, WorkspaceOptions } from "@troupe/engine";
import type { Terminal } from "../terminal/terminal.js";
import { parseArgv } from "./argv.js";
import { Flags, type Interfaces } from "./flags.js";
import type { Report } from "./report.js";
import type { CommandTree } from "./tree.js";

/** Everything a command may touch outside itself. */
export interface Context {
  terminal: Terminal;
  env: Record<string, string | undefined>;
  stdin(): AsyncIterable<Uint8Array>;
  now(): number;
  /** From now on, the first Ctrl-C, or the first of each of `signals`, aborts the returned signal, not the process. */
  catchInterrupt(signals?: NodeJS.Signals[]): AbortSignal;
  openWorkspace(options?: WorkspaceOptions): Promise<Workspace>;
}

export type CommandClass = Omit<typeof TroupeCommand, "prototype"> &
  (new (
    argv: string[],
    context: Context,
    tree: CommandTree,
  ) => TroupeCommand);

/**
 * A command declares its flags as in oclif, calls the engine and returns a report. It does not extend
 * oclif's `Command`, whose import loads the code for finding plugins and slows every start.
 */
export abstract class TroupeCommand {
  static summary: string;
  static description?: string;
  static examples: string[];
  static args: Interfaces.ArgInput = {};
  static flags: Interfaces.FlagInput = {};
  static baseFlags = {
    json: Flags.boolean({ summary: "Print one JSON value on stdout, for errors too." }),
  };

  /** What follows the command's name. */
  protected readonly argv: string[];
  protected readonly context: Context;
  protected readonly tree: CommandTree;
  #workspace: Workspace | undefined;

  constructor(argv: string[], context: Context, tree: CommandTree) {
    this.argv = argv;
    this.context = context;
    this.tree = tree;
  }

  abstract run(): Promise<Report>;

  async execute(): Promise<Report> {
    try {
      return await this.run();
    } finally {
      await this.#workspace?.close();
    }
  }

  protected async workspace(options?: WorkspaceOptions): Promise<Workspace> {
    this.#workspace ??= await this.context.openWorkspace(options);
    return this.#workspace;
  }

  protected async input<C extends CommandClass>(command: C): Promise<Input<C>> {
    const flags = { ...command.flags, ...command.baseFlags };
    return (await parseArgv(this.argv, flags, command.args)) as Input<C>;
  }
}

interface Input<C extends CommandClass> {
  flags: Interfaces.InferredFlags<C["flags"] & C["baseFlags"]>;
  args: Interfaces.InferredArgs<C["args"]>;
}
