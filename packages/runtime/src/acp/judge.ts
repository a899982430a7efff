import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { runtimeTexts, toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import { singleQuoted } from "@troupe/exec";
import { isWithin } from "@troupe/exec/sandbox";
import {
  type Access,
  checkAddress,
  checkHost,
  checkShell,
  grantsExtraTool,
  type Verdict,
} from "@troupe/permissions";
import {
  type FileTool,
  pathJudge,
  placeOf,
  realPath,
  ruleAgainstReading,
  tryApprovedPath,
} from "../tools/paths.js";
import type { ToolCall } from "../turn/turn.js";
import type { Call } from "./call.js";

const texts = runtimeTexts.acp;

/** What the persona's rules say of an agent's call. */
export interface Judgement {
  /** The calls of Troupe's own tools that it amounts to. The guards are asked about these. */
  calls: ToolCall[];
  refusal?: string | undefined;
  /** The call is refused because too little is known about it, not because it is seen to break a rule. */
  isDoubt?: boolean;
}

export function isRestricted({ rules, deny, mode }: Access): boolean {
  return rules !== undefined || deny !== undefined || mode === "plan";
}

/** `access` has real paths. A call that cannot be judged passes only for a persona with no restriction. */
export function judge(call: Call, access: Access): Judgement {
  try {
    return judgeByKind(call, access);
  } catch (error) {
    return { calls: [], refusal: runtimeTexts.undecided(errorMessage(error)), isDoubt: true };
  }
}

function judgeByKind(call: Call, access: Access): Judgement {
  const { kind, paths, line } = call;
  const unknown = (...names: string[]): Judgement => ({
    calls: names.map((name) => ({ name, input: {} })),
    refusal: isRestricted(access) ? texts.unknownCall : undefined,
    isDoubt: true,
  });
  switch (kind) {
    case "execute":
      return line === undefined ? unknown("Bash") : judgeCommand(line, call.folders, access);
    case "read":
      return paths.length === 0 ? unknown("Read") : files(["Read"], paths, access);
    case "edit":
      return paths.length === 0 ? unknown("Edit", "Write") : edit(paths, access);
    case "delete":
    case "move": {
      // What is moved can be read under its new name.
      const seen = files(kind === "move" ? ["Write", "Read"] : ["Write"], paths, access);
      const showsBothEnds = paths.length >= (kind === "move" ? 2 : 1);
      const showsAll = showsBothEnds && !paths.some((path) => isFolder(access, path));
      return seen.refusal || showsAll ? seen : unknown("Write");
    }
    case "search":
      return search(call, access);
    case "fetch":
      // The agent follows redirects itself, so a deny rule for a domain could not be enforced.
      return grantsExtraTool(access, "WebFetch") && !/WebFetch/i.test(`${access.deny}`)
        ? fetching(call, access)
        : unknown("WebFetch");
    default:
      return unknown(call.name);
  }
}

/** The line as it would have to be written to run from the workspace's root. */
export function lineFromRoot(line: string, folder: string, { root }: Access): string {
  const real = realPath(resolve(root, folder));
  return real === root ? line : `cd ${singleQuoted(real)} && ${line}`;
}

export function judgeCommand(given: string, folders: string[], access: Access): Judgement {
  const lines = (folders.length > 0 ? folders : ["."]).map((it) => lineFromRoot(given, it, access));
  const verdicts = lines.map((line) =>
    checkShell(
      access,
      line,
      (path) => tryApprovedPath(access, "Read", path) !== undefined,
      (path) => placeOf(access, path),
      (path) => ruleAgainstReading(access, path),
    ),
  );
  const calls = lines.map((line) => ({ name: "Bash", input: { command: line } }));
  return { calls, refusal: firstRefusal(verdicts) };
}

function files(tools: FileTool[], paths: string[], access: Access): Judgement {
  const verdicts = tools.flatMap((tool) => paths.map(pathJudge(access, tool)));
  return { calls: callsOn(tools, paths), refusal: firstRefusal(verdicts) };
}

function edit(paths: string[], access: Access): Judgement {
  const verdicts = paths.map((path) => pathJudge(access, toolToChange(access, path))(path));
  return { calls: callsOn(["Edit", "Write"], paths), refusal: firstRefusal(verdicts) };
}

const callsOn = (tools: FileTool[], paths: string[]): ToolCall[] =>
  paths.flatMap((file_path) => tools.map((name) => ({ name, input: { file_path } })));

/**
 * The protocol has one kind for `Edit` and `Write`. A file that is there may be changed under either
 * grant, unless a deny rule keeps `Edit` from it.
 */
function toolToChange(access: Access, path: string): "Edit" | "Write" {
  const verdict = pathJudge(access, "Edit")(path);
  if (!existsSync(verdict.real)) return "Write";
  if (!verdict.allowed && verdict.refusal.kind === "path_denied") return "Edit";
  return tryApprovedPath(access, "Write", path) === undefined ? "Edit" : "Write";
}

function search(call: Call, access: Access): Judgement {
  const name = /^(glob|list|ls)(\b|_)/i.test(call.name) ? "Glob" : "Grep";
  const paths = call.paths.length > 0 ? call.paths : ["."];
  const calls = paths.map((path) => ({ name, input: { path } }));
  const refusal = firstRefusal(paths.map(pathJudge(access, name)));
  if (refusal) return { calls, refusal };
  const { pattern } = call.input;
  const leaves = name === "Glob" && !isWithin(access.root, resolve(access.root, `${pattern}`));
  // The agent does not say which files it opens, so none of them can be left out.
  const deniesFiles = access.deny?.some((rule) => /^(read|grep)\(/i.test(rule));
  const mayShowDenied = name === "Grep" && deniesFiles && paths.some((it) => isFolder(access, it));
  const isRefused = mayShowDenied || (leaves && isRestricted(access));
  return { calls, refusal: isRefused ? texts.wideSearch : undefined, isDoubt: true };
}

/** The agent resolves names and follows redirects itself, so only the address that it shows is judged. */
function fetching({ input }: Call, access: Access): Judgement {
  const calls = [{ name: "WebFetch", input }];
  if (!URL.canParse(`${input.url}`)) return { calls };
  const { hostname, protocol, href } = new URL(`${input.url}`);
  if (!/^https?:$/.test(protocol)) return { calls, refusal: toolTexts.webFetch.badUrl(href) };
  const ofLoopback = /(^|\.)localhost\.?$/.test(hostname) ? ["127.0.0.1"] : [];
  const verdicts = ofLoopback.map((address) => checkAddress(access, hostname, address));
  return { calls, refusal: firstRefusal([checkHost(access, hostname), ...verdicts]) };
}

function isFolder({ root }: Access, path: string): boolean {
  return statSync(resolve(root, path), { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function firstRefusal(verdicts: Verdict[]): string | undefined {
  const [refusal] = verdicts.flatMap((verdict) => (verdict.allowed ? [] : verdict.refusal));
  return refusal && toolTexts.refusal(refusal);
}
