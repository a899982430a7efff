import { stripVTControlCharacters } from "node:util";
import { errorMessage, type Warning } from "@troupe/core";
import type { Workspace, WorkspaceOptions } from "@troupe/engine";
import type { Text } from "../terminal/text.js";
import { flagsFirst } from "./argv.js";
import type { Context } from "./context.js";
import { UsageError } from "./failure.js";
import { Command, Flags, type Interfaces, Parser } from "./oclif.js";
import type { Route } from "./route.js";

/** What a command has to say, in both of its forms. */
export interface Report {
  /** All of stdout under `--json`. Undefined if the command had to print it before it ended. */
  json: unknown;
  /** Otherwise stdout gets this… */
  text?: Text;
  /** …and stderr this: what a person should see and a pipe should not. */
  aside?: Text;
  warnings?: readonly Warning[];
  exitCode?: number;
}

export type CommandClass = Omit<typeof TroupeCommand, "prototype"> &
  (new (
    route: Route,
    context: Context,
  ) => TroupeCommand);

/** A command declares its flags, calls the engine and returns a report. */
export abstract class TroupeCommand extends Command {
  static override baseFlags = {
    json: Flags.boolean({ summary: "Print one JSON value on stdout, for errors too." }),
  };

  protected readonly context: Context;
  #workspace: Workspace | undefined;

  constructor(route: Route, context: Context) {
    // There are no plugins, themes or hooks to discover, so the name is all of the configuration.
    super(route.rest, { bin: route.program } as ConstructorParameters<typeof Command>[1]);
    this.context = context;
  }

  abstract override run(): Promise<Report>;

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

  /** The flags and arguments as typed. Unlike oclif's `parse`, it never reads stdin. */
  protected async input<C extends CommandClass>(command: C): Promise<Input<C>> {
    const flags = { ...command.flags, ...command.baseFlags };
    const args = Object.fromEntries(
      Object.entries(command.args).map(([name, arg]) => [name, { ...arg, ignoreStdin: true }]),
    );
    const parsed = await Parser.parse(flagsFirst(this.argv, flags), { flags, args }).catch(
      (error) => {
        throw new UsageError(reword(errorMessage(error), Object.keys(args).length > 0));
      },
    );
    return parsed as unknown as Input<C>;
  }
}

interface Input<C extends CommandClass> {
  flags: Interfaces.InferredFlags<C["flags"] & C["baseFlags"]>;
  args: Interfaces.InferredArgs<C["args"]>;
}

/** oclif's message without its colours and its frame. */
function reword(message: string, takesArguments: boolean): string {
  const advice = takesArguments
    ? "Put quotes around text that has spaces in it."
    : "This command takes only flags.";
  return stripVTControlCharacters(message)
    .replace(/^The following errors? occurred:\s+|\nSee more help with --help$/g, "")
    .replace(/^Parsing (\S+)\s+/, "$1: ")
    .replace(/^Missing required flag /gm, "$&--")
    .replace(/^Missing \d+ required args?:/, "Missing:")
    .replace(/^Unexpected argument.*/s, `$&\n${advice}`);
}
