import { posix } from "node:path";
import {
  type Command,
  type ParameterExpansionPart,
  parse,
  type Redirect,
  type SyntaxNode,
} from "unbash";
import { holdsLine } from "../guards/holds-line.js";
import { ANYTHING } from "../patterns/command.js";
import { shownSubject, soleCommand } from "../shell/sole-command.js";
import { syntaxProblem, walk } from "../shell/syntax.js";
import { inputValue, isQuotedText, wordValue } from "../shell/values.js";
import { commandFault, needsNoRule, type Place, toolFor, wordsOf } from "./check-command.js";
import { deniedCommands, ruleAgainstTool, rulesOn } from "./deny-rules.js";
import { type FileTool, type Grant, offeredTools, shellPatterns } from "./grants.js";
import {
  ALLOWED,
  type Construct,
  type Refusal,
  refuse,
  type ShellFault,
  type Verdict,
} from "./verdict.js";

const BODY_FILE = "--body-file";
/** `nxc` is short for `nxs chat`, so a rule on either can post a file. */
const PROGRAMS = ["nxc", "nxs"];

/**
 * Whether a persona may run a line. `mayRead` is asked about each `--body-file` given to Troupe,
 * with the path as the command would get it: it may be relative, and may be a symbolic link.
 * `placeOf` is asked in the same way about the folder of a `cd` or a `git -C`, and `ruleAgainst`
 * for the deny rule that keeps a `--body-file` from being read.
 */
export function checkShell(
  access: Grant,
  line: string,
  mayRead: (path: string) => boolean,
  placeOf: (path: string) => Place = () => "elsewhere",
  ruleAgainst: (path: string) => string | undefined = () => undefined,
): Verdict {
  const denial = deniedCommand(access, line) ?? deniedBodyFile(access, line, ruleAgainst);
  if (denial) return refuse(denial);
  const verdict = checkGrants(access, line, mayRead, placeOf);
  const rule = ruleAgainstTool(access.deny, "Bash");
  if (verdict.allowed || rule === undefined) return verdict;
  // A malformed reply gets the refusal that explains how to fix it, rather than "tool denied".
  const isReply = /^\s*nxc\s+reply\b/.test(line) && verdict.refusal.kind !== "command_not_granted";
  return isReply ? verdict : refuse({ kind: "tool_denied", tool: "Bash", rule });
}

/** No deny rule keeps a persona from replying, or from reading a rule of its menu. */
function deniedCommand({ deny, menu }: Grant, line: string): Refusal | undefined {
  const denied = deniedCommands(deny).find(({ pattern }) => holdsLine(pattern, line));
  if (!denied || (menu && shownSubject(line) !== undefined)) return undefined;
  const [program, command] = soleCommand(line)?.words ?? [];
  if (program === "nxc" && command === "reply") return undefined;
  return { kind: "command_denied", rule: denied.entry };
}

/** This applies to an unrestricted shell too, whose lines are not otherwise parsed against its grants. */
function deniedBodyFile(
  { deny }: Grant,
  line: string,
  ruleAgainst: (path: string) => string | undefined,
): Refusal | undefined {
  if (rulesOn(deny, "Read").length === 0) return undefined;
  for (const node of walk(parse(line), isQuotedText)) {
    for (const path of node.type === "Command" && isTroupe(node) ? bodyFiles(node) : []) {
      const rule = ruleAgainst(path);
      if (rule !== undefined) return { kind: "path_denied", path, rule };
    }
  }
  return undefined;
}

function checkGrants(
  access: Grant,
  line: string,
  mayRead: (path: string) => boolean,
  placeOf: (path: string) => Place,
): Verdict {
  const patterns = shellPatterns(access);
  if (patterns.includes(ANYTHING)) return ALLOWED;
  if (access.menu && shownSubject(line) !== undefined) return ALLOWED;
  const rules = patterns.map((pattern) => `Bash(${pattern})`);
  if (access.menu) rules.push("Bash(nxs skills show SUBJECT)");
  if (line.includes("\0")) {
    return refuse({ kind: "unparsable", problem: "the line holds a NUL character", rules });
  }

  const offered = (tool: FileTool | undefined) =>
    tool && offeredTools(access).includes(tool) ? { instead: tool } : {};

  const commands: Command[] = [];
  const piped = new Set<SyntaxNode>();
  const nodes = [...walk(parse(line), isQuotedText)];
  for (const node of nodes) {
    const fault = syntaxFault(node, line);
    if (fault) return refuse({ ...fault, rules, ...offered(toolForRedirect(node)) });
    if (node.type === "Command") commands.push(node);
    if (node.type === "Pipeline") for (const reader of node.commands.slice(1)) piped.add(reader);
  }
  const hasLoop = nodes.some(({ type }) => type === "For" || type === "While");
  const context = { line, patterns, commands, piped, hasLoop, placeOf };
  for (const command of commands) {
    const fault = commandFault(command, context) ?? troupeFault(command, nodes, line);
    if (!fault) continue;
    if (fault.kind !== "command_not_granted") {
      const edits = fault.kind === "effect_not_granted" && toolFor(command) === "Edit";
      return refuse({ ...fault, rules, ...offered(edits ? "Edit" : undefined) });
    }
    const instead = offered(toolFor(command));
    if (access.mode === "plan") return refuse({ kind: "plan_mode", tool: "Bash", ...instead });
    return refuse({ ...fault, rules, ...instead });
  }
  for (const path of commands.filter(isTroupe).flatMap(bodyFiles)) {
    if (!mayRead(path)) return refuse({ kind: "body_file_unreadable", path });
    if (commands.filter((command) => !needsNoRule(command, context)).length > 1) {
      return refuse({ kind: "body_file_not_alone", path });
    }
  }
  return ALLOWED;
}

function toolForRedirect(node: SyntaxNode): FileTool | undefined {
  if (node.type !== "Redirect") return undefined;
  return node.operator === "<" ? "Read" : "Write";
}

function syntaxFault(node: SyntaxNode, line: string): ShellFault | undefined {
  const problem = syntaxProblem(node, line);
  if (problem) return { kind: "unparsable", problem };
  const construct = forbiddenConstruct(node);
  return construct && { kind: "shell_construct", construct, text: line.slice(node.pos, node.end) };
}

function troupeFault(command: Command, nodes: SyntaxNode[], line: string): ShellFault | undefined {
  // An expansion could turn into `--body-file`, or post what the environment holds.
  const unknown = isTroupe(command) && (firstExpansion(command) ?? sharedExpansion(nodes));
  if (!unknown) return undefined;
  const text = line.slice(unknown.pos, unknown.end);
  return { kind: "shell_construct", construct: "expansion", text };
}

function firstExpansion({ args, redirects }: Command): SyntaxNode | undefined {
  return (
    args.find((word) => !wordValue(word).literal) ??
    redirects.find((input) => input.type !== "Redirect" && !inputValue(input).literal)
  );
}

/** An input that is given to a group of commands, as in `{ …; } <<< "$A"`, and is not literal. */
function sharedExpansion(nodes: SyntaxNode[]): SyntaxNode | undefined {
  const own = new Set(nodes.flatMap((node) => (node.type === "Command" ? node.redirects : [])));
  return nodes.find(
    (node) =>
      (node.type === "HereDoc" || node.type === "HereString") &&
      !own.has(node) &&
      !inputValue(node).literal,
  );
}

function bodyFiles(command: Command): string[] {
  return wordsOf(command).flatMap((word, index, words) => {
    if (word === BODY_FILE) return words.slice(index + 1, index + 2);
    return word.startsWith(`${BODY_FILE}=`) ? [word.slice(BODY_FILE.length + 1)] : [];
  });
}

function isTroupe({ name }: Command): boolean {
  return name !== undefined && PROGRAMS.includes(posix.basename(wordValue(name).text));
}

/**
 * The kind of syntax a node is, if it can have effects that matching commands against rules would
 * miss.
 */
function forbiddenConstruct(node: SyntaxNode): Construct | undefined {
  switch (node.type) {
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticExpansion":
      return "substitution";
    case "ParameterExpansion":
      return onlyReads(node) ? undefined : "expansion";
    case "Command":
      if (node.prefix.some((item) => item.type === "Assignment")) return "assignment";
      return node.name && !wordValue(node.name).literal ? "expansion" : undefined;
    case "Assignment":
      return node.index || node.value.type === "ArrayValue" ? "assignment" : undefined;
    // A loop assigns its variable, and `PATH` and its like decide what a command's name means.
    case "For":
      return /^[a-z]+$/.test(node.name.text) ? undefined : "assignment";
    case "FileDescriptorVariable":
      return "assignment";
    case "Redirect":
      return touchesNoFile(node) ? undefined : "redirection";
    case "Function":
    case "Coproc":
    case "Select":
    case "TestCommand":
    case "ArithmeticCommand":
    case "ArithmeticFor":
      return "compound";
    default:
      return undefined;
  }
}

/** The other forms assign, or evaluate a variable's text, which can run a command hidden in it. */
function onlyReads({ prefix, index, operation }: ParameterExpansionPart): boolean {
  if (prefix === "!" || index !== undefined) return false;
  if (operation === undefined || operation.type === "Remove") return true;
  return operation.type === "Default" && !operation.operator.endsWith("=");
}

function touchesNoFile({ operator, target }: Redirect): boolean {
  if (target === undefined) return false;
  const { text } = wordValue(target);
  return text === "/dev/null" || (operator.endsWith("&") && /^(?:[012]|-)$/.test(text));
}
