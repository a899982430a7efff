import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import {
  type Diagnostic,
  formatDiagnostic,
  sha256,
  TroupeError,
  throwOnErrors,
} from "@troupe/core";
import { loadTeam } from "@troupe/declarations";
import { LOCK_FILE, loadGateway } from "@troupe/declarations/rules";
import { formatLock, idOf, type Locked, localHash, readLock } from "@troupe/declarations/sharing";
import { inNewFolder } from "@troupe/exec/sandbox";
import { checkPerson, type Declarations, ruleProblems, writeWhole } from "@troupe/workspace";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { TeamCaller } from "../calls/callers.js";
import type { AddRequest, SharedItem, TeamChanges, UpdateRequest } from "./api.js";
import {
  type FileChange,
  isWritten,
  type Local,
  type Planned,
  planAdd,
  planUpdate,
  unknownName,
} from "./plan.js";
import { powersOf } from "./powers.js";
import { parseOrigin, readSource, type Source, TEAM_FOLDER } from "./source.js";

export async function add(
  { caller, declarations, cwd }: TeamCaller & { cwd: string },
  { source: typed, names = [], dryRun = false }: AddRequest,
): Promise<TeamChanges> {
  checkPerson(caller, "add to the declarations");
  const source = await readSource(declarations, parseOrigin(typed, cwd, declarations.root));
  const here = await survey(declarations);
  return carryOut(declarations, here, planAdd(source, names, here), dryRun ? undefined : true);
}

export async function update(
  { caller, declarations }: TeamCaller,
  { names = [], ref, accept }: UpdateRequest = {},
): Promise<TeamChanges> {
  checkPerson(caller, "update the declarations");
  const all = await validLock(join(declarations.root, TEAM_FOLDER));
  const unknown = names.find((name) => !all.some((it) => it.name === name));
  if (unknown !== undefined) throw unknownName("Nothing that was added is called", unknown, all);
  const chosen = all.filter(({ name }) => names.length === 0 || names.includes(name));
  if (ref !== undefined && new Set(chosen.map(({ url }) => url)).size > 1) {
    const msg = "These come from several repositories. Name those that are to follow the ref.";
    throw new TroupeError("validation", "several_sources", msg);
  }
  const groups = new Map<string, [Locked, ...Locked[]]>();
  for (const entry of chosen) {
    const key = `${ref ?? entry.ref} ${entry.url}`;
    groups.set(key, [...(groups.get(key) ?? []), entry] as [Locked, ...Locked[]]);
  }
  const fetched: { entries: [Locked, ...Locked[]]; source: Source }[] = [];
  for (const entries of groups.values()) {
    const origin = { url: entries[0].url, ref: ref ?? entries[0].ref };
    fetched.push({ entries, source: await readSource(declarations, origin) });
  }
  const here = await survey(declarations);
  // Two sources may both bring a member of one name, and the first is taken.
  const planned = fetched
    .flatMap(({ source, entries }) => planUpdate(source, entries, here))
    .filter((one, at, all) => all.findIndex((it) => idOf(it.entry) === idOf(one.entry)) === at);
  return carryOut(declarations, here, planned, accept);
}

async function validLock(folder: string): Promise<Locked[]> {
  const { locked, diagnostics } = await readLock(folder);
  throwOnErrors("invalid_lockfile", diagnostics);
  return locked;
}

type Survey = Awaited<ReturnType<typeof survey>>;

/** The workspace with `folder` as its declarations. The user-level folder is left out, as in a colleague's clone. */
async function survey({ root, config, env }: Declarations, folder = join(root, TEAM_FOLDER)) {
  const team = await loadTeam({ root, folder, home: env.HOME });
  const gateway = await loadGateway({ root, folder, file: config, home: env.HOME });
  const declared = new Map<string, string>();
  const note = (kind: Locked["kind"], name: string, file: string) =>
    declared.set(idOf({ kind, name }), relative(folder, file));
  for (const { handle, declaration } of team.personas) note("persona", handle, declaration.file);
  for (const { name, declaration } of team.channels) note("channel", name, declaration.file);
  for (const { name } of team.unusable) note("channel", name, folder);
  for (const { subject, source } of gateway.rules.values()) note("rule", subject, source);
  const local: Local = {
    locked: new Map((await validLock(folder)).map((entry) => [idOf(entry), entry])),
    declared,
    hashAt: (path) => localHash(folder, path),
  };
  const diagnostics = [...team.diagnostics, ...ruleProblems(team, gateway)];
  return { ...local, folder, team, diagnostics };
}

async function carryOut(
  declarations: Declarations,
  here: Survey,
  planned: Planned[],
  accept: string | true | undefined,
): Promise<TeamChanges> {
  const writes = planned.filter(isWritten);
  const id = writes.length > 0 ? sha256(formatLock(writes.map((it) => it.entry))).slice(-12) : null;
  if (id && typeof accept === "string" && accept !== id) {
    const msg =
      "These are no longer the changes that were shown, so nothing was written. Run the update again to see today's.";
    throw new TroupeError("conflict", "changes_differ", msg);
  }
  const after = id ? await rehearse(declarations, here, writes) : { ...here, diagnostics: [] };
  const items = planned.map((one) => itemOf(one, here, after));
  const written = id !== null && accept !== undefined;
  if (written) write(here.folder, here, writes);
  return { id, written, items, diagnostics: after.diagnostics };
}

/** Makes the changes in a copy, and gives only the problems that they bring. One error would stop the whole team. */
function rehearse(declarations: Declarations, here: Survey, writes: Planned[]): Promise<Survey> {
  return inNewFolder(async (place) => {
    const folder = join(place, TEAM_FOLDER);
    if (existsSync(here.folder)) cpSync(realpathSync(here.folder), folder, { recursive: true });
    write(folder, here, writes);
    const after = await survey(declarations, folder);
    const home = (text: string) => text.replaceAll(folder, () => here.folder);
    const keyOf = ({ file, code, msg }: Diagnostic) => `${file} ${code} ${msg}`;
    const known = new Set(here.diagnostics.map(keyOf));
    const diagnostics = after.diagnostics
      .map((it) => ({ ...it, file: home(it.file), msg: home(it.msg), remedy: home(it.remedy) }))
      .filter((it) => !known.has(keyOf(it)));
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length === 0) return { ...after, diagnostics };
    const msg = [
      ...errors.map(formatDiagnostic),
      "The team would not load, so nothing was written.",
    ];
    throw new TroupeError("validation", "invalid_declarations", msg.join("\n"), {
      diagnostics: errors,
    });
  });
}

/** The lockfile comes last, so the same command finishes what was cut short. */
function write(folder: string, { locked }: Local, writes: Planned[]): void {
  for (const { path, to } of writes.flatMap(({ changes }) => changes)) {
    const file = join(folder, path);
    if (to) {
      mkdirSync(dirname(file), { recursive: true });
      writeWhole(file, to.content, to.executable ? 0o777 : 0o666);
    } else rmSync(file, { force: true });
  }
  const entries = new Map([...locked, ...writes.map(({ entry }) => [idOf(entry), entry] as const)]);
  writeWhole(join(folder, LOCK_FILE), formatLock([...entries.values()]), 0o666);
}

function itemOf(one: Planned, here: Survey, after: Survey): SharedItem {
  const { state, entry, changes, copy } = one;
  const { kind, name, url, ref = null, commit } = entry;
  const had = new Set(powersOf(entry, here.team).map(String));
  const scripts = [...(copy?.files ?? [])].filter(([, { executable }]) => executable);
  const may = [
    ...powersOf(entry, after.team).map(([what, value]) => ({
      what,
      value,
      new: !had.has(String([what, value])),
    })),
    ...scripts.map(([value]) => ({ what: "script", value, new: !here.hashAt(value) })),
  ];
  const files = changes.map((change) => {
    const { path, conflict } = change;
    return { path, diff: diffOf(here.folder, change), conflict };
  });
  const rest = { files, left_out: copy?.leftOut ?? [], may: isWritten(one) ? may : [] };
  return { kind, name, url, ref, commit, state, ...rest };
}

const MOST_EDITS = 5000;

function diffOf(folder: string, { path, to }: FileChange): string {
  const file = join(folder, path);
  const before = existsSync(file) && statSync(file).isFile() ? readFileSync(file) : undefined;
  if (before?.includes(0) || to?.content.includes(0)) return `The binary file ${path} differs.\n`;
  const [old = "", now = ""] = [before, to?.content].map((it) => new TextDecoder().decode(it));
  const names = [before ? `a/${path}` : "/dev/null", to ? `b/${path}` : "/dev/null"] as const;
  const options = { stripTrailingCr: true, context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = (from: string, into: string) =>
    createTwoFilesPatch(...names, from, into, undefined, undefined, options);
  const short = createTwoFilesPatch(...names, old, now, undefined, undefined, {
    ...options,
    maxEditLength: MOST_EDITS,
  });
  // Diffing two very different texts is slow, so the old is then shown as all removed and the new as all added.
  return short ?? (old && patch(old, "")) + (now && patch("", now));
}
