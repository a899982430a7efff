import { COMMANDS, type Program } from "../commands/index.js";
import { yellow } from "../terminal/text.js";
import { version } from "../version.js";
import { hasFlag } from "./argv.js";
import type { Report } from "./command.js";
import type { Context } from "./context.js";
import { EXIT, reportFailure, UsageError } from "./failure.js";
import { children, type Route, route, unknownCommand } from "./route.js";

/** Runs one command line and returns its exit code. With `--json`, stdout gets exactly one value. */
export async function main(program: Program, argv: string[], context: Context): Promise<number> {
  const { terminal, env } = context;
  const target = route(program, argv);
  const report = await dispatch(target, context).catch((error) =>
    reportFailure(error, target.typed, Boolean(env.NXS_DEBUG)),
  );

  for (const { msg } of report.warnings ?? []) terminal.err([yellow("warning: "), msg]);
  if (hasFlag(argv, "--json")) {
    if (report.json !== undefined) terminal.json(report.json);
  } else {
    terminal.out(report.text ?? "");
    terminal.err(report.aside ?? "");
  }
  return report.exitCode ?? EXIT.done;
}

async function dispatch(target: Route, context: Context): Promise<Report> {
  const load = COMMANDS[target.id];
  if (!load) return describeTopic(target);
  const { default: command } = await load();
  const stray = target.rest.find((token) => token !== "--json");
  const leadsOn = children(target.id).length > 0 && Object.keys(command.args).length === 0;
  if (leadsOn && stray && !stray.startsWith("-")) throw unknownCommand(target, stray);
  if (!hasFlag(target.rest, "--help", "-h")) return new command(target, context).execute();
  const help = (await import("./help.js")).commandHelp(target, command);
  return { json: { help }, text: help };
}

async function describeTopic(target: Route): Promise<Report> {
  const word = target.rest.find((token) => !["--json", "--help", "-h"].includes(token));
  if (word && ["--version", "-v", "version"].includes(word)) {
    return { json: { version: version() }, text: version() };
  }
  if (word?.startsWith("-")) throw new UsageError(`Name a command before ${word}.`);
  if (word !== undefined) throw unknownCommand(target, word);
  const help = await (await import("./help.js")).topicHelp(target);
  return { json: { help }, text: help };
}
