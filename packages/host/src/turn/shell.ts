import { lstatSync, lutimesSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Environment, type GroupRecord, programFile, singleQuoted } from "@troupe/exec";
import { withoutModelVariables } from "@troupe/models";
import { type StateFiles, type Storage, writeWhole } from "@troupe/workspace";
import { withGitSettings } from "../sandbox/variables.js";

const COMMANDS = ["nxs", "nxc", "nxf", "nxm"];

/** Writes the scripts by which a persona's shell finds this build's commands, installed or not. */
export function installCommands({ commands }: StateFiles): void {
  mkdirSync(commands, { recursive: true });
  for (const name of COMMANDS) {
    const words = [process.execPath, programFile(name)].map(singleQuoted).join(" ");
    writeWhole(join(commands, name), `#!/bin/sh\nexec ${words} "$@"\n`, 0o700);
  }
}

/** This process's links to folders of commands, by folder. */
const links = new Map<string, string>();

/**
 * `PATH` cannot hold a colon, so such a folder is reached through a link in a private temporary one.
 * The system clears old temporary files, and another user may then take the name. So the link is
 * checked and marked as fresh at each use, and a lost one is made again under a new name.
 */
function pathEntryFor(commands: string): string {
  if (!commands.includes(delimiter)) return commands;
  const held = links.get(commands);
  const link = held !== undefined && isOurs(held) ? held : newLink(commands);
  links.set(commands, link);
  const now = new Date();
  for (const path of [link, dirname(link)]) lutimesSync(path, now, now);
  return link;
}

function newLink(commands: string): string {
  const usual = resolve(tmpdir());
  const link = join(mkdtempSync(join(usual.includes(delimiter) ? "/tmp" : usual, "nxs-")), "bin");
  symlinkSync(commands, link);
  if (links.size === 0) process.once("exit", removeLinks);
  return link;
}

function removeLinks(): void {
  for (const link of links.values()) if (isOurs(link)) rmSync(dirname(link), { recursive: true });
}

function isOurs(link: string): boolean {
  const folder = lstatSync(dirname(link), { throwIfNoEntry: false });
  if (!folder?.isDirectory() || folder.uid !== process.geteuid?.()) return false;
  return lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/**
 * Nobody is there to close an editor or to type a password. Git's editors are given as settings and not as variables,
 * since a command's own `-c` overrides a setting but not a variable.
 */
function unattended(env: Record<string, string>): Record<string, string> {
  const { GIT_EDITOR: _, GIT_SEQUENCE_EDITOR: __, ...rest } = env;
  const settings = { "core.editor": "true", "sequence.editor": "true" };
  const variables = { EDITOR: "true", VISUAL: "true", GIT_TERMINAL_PROMPT: "0" };
  return withGitSettings({ ...rest, ...variables }, settings);
}

/** The host's environment, with the session's identity in place of the model's credentials. */
export function shellEnvironment({ root, files }: Storage, env: Environment, token: string) {
  return {
    ...unattended(withoutModelVariables(env)),
    PATH: [pathEntryFor(files.commands), env.PATH ?? "/usr/local/bin:/usr/bin:/bin"].join(
      delimiter,
    ),
    NXC_SESSION: token,
    NXC_WORKSPACE: root,
  };
}

/** Keeps the host's process groups in the database, where the next host finds them. */
export function groupRecordIn(storage: Storage): GroupRecord {
  return {
    started: (group) => storage.writeSoon(({ processGroups }) => processGroups.add(group)),
    ended: (group) => storage.writeSoon(({ processGroups }) => processGroups.remove(group)),
  };
}
