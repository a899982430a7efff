import { COMMANDS, PROGRAMS, TOPICS } from "../commands/index.js";
import { type CommandClass, configFor } from "./command.js";
import { type Command, CommandHelp } from "./oclif.js";
import { commandsUnder, type Route } from "./route.js";

const LAYOUT = { maxWidth: 100, stripAnsi: true };

export function commandHelp(route: Route, command: CommandClass): string {
  const { summary, description, examples = [] } = command;
  const page = {
    id: route.typed.slice(route.program.length + 1),
    aliases: [],
    description,
    args: named(command.args),
    flags: named({ ...command.flags, ...command.baseFlags }),
  } as unknown as Command.Loadable;
  const body = new CommandHelp(page, configFor(route), LAYOUT).generate();
  const shown = examples.map((example) => `  $ ${example}`).join("\n");
  return respell(route, `${summary}\n\n${body}\n\nEXAMPLES\n${shown}`);
}

export async function topicHelp({ id, typed }: Route): Promise<string> {
  const commands = commandsUnder(id);
  const width = Math.max(...commands.map(({ name }) => name.length));
  const rows = await Promise.all(
    commands.map(async (command) => {
      const loaded = await COMMANDS[command.id]?.();
      return `  ${command.name.padEnd(width)}  ${loaded?.default.summary}`;
    }),
  );
  const shortcuts = Object.entries(PROGRAMS)
    .filter(([, topic]) => id === "" && topic !== "")
    .map(([program, topic]) => `\`${program}\` is short for \`${typed} ${topic}\`.`);
  return [
    TOPICS[id],
    `USAGE\n  $ ${typed} COMMAND`,
    `COMMANDS\n${rows.join("\n")}`,
    [...shortcuts, `\`${typed} COMMAND --help\` shows a command's flags, with examples.`].join(
      "\n",
    ),
  ].join("\n\n");
}

/** Without `dependsOn`, which oclif would draw as if the two flags came only together. */
function named(definitions: Record<string, object>): Record<string, object> {
  return Object.fromEntries(
    Object.entries(definitions).map(([name, definition]) => [
      name,
      { ...definition, name, dependsOn: undefined },
    ]),
  );
}

/** Help is written with the short names, and shown with the long ones to whoever typed `nxs`. */
function respell({ program }: Route, help: string): string {
  if (program !== "nxs") return help;
  return Object.entries(PROGRAMS).reduce(
    (text, [short, topic]) => (topic ? text.replaceAll(`${short} `, `nxs ${topic} `) : text),
    help,
  );
}
