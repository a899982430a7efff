import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { findPersona, type Session } from "@troupe/coordinator";
import { type Profile, type RuleBindings, sandboxFor } from "@troupe/declarations";
import type { Access } from "@troupe/permissions";
import { notifyFiles } from "@troupe/services/notify";
import { type Catalogue, type OpenWorkspace, skillsOf } from "@troupe/workspace";

export function accessOf(
  {
    declarations,
    env,
    storage,
    workingCopy: root,
  }: Pick<OpenWorkspace, "declarations" | "env" | "storage" | "workingCopy">,
  catalogue: Catalogue,
  session: Session,
  { skills }: Required<RuleBindings>,
): Access {
  if (session.role === "summary") return { rules: [], mode: "plan", root, folder: root };
  const persona = findPersona(catalogue, session.persona);
  const { tools, permissions, declaration } = persona;
  const deny = denialsOf(persona, catalogue);
  const { offered, preloaded } = skillsOf(catalogue, persona);
  const given = [...offered, ...preloaded];
  const governing = governingPaths({ declarations, workingCopy: root }, catalogue);
  const menu = skills.length > 0;
  const sandbox = sandboxFor(persona, catalogue.settings);
  return {
    rules: tools,
    ...(sandbox !== "off" && sandbox.network && { hosts: sandbox.network }),
    ...(deny && { deny, home: env.HOME }),
    ...(deny && root !== declarations.root && { checkout: declarations.root }),
    mode: permissions,
    root,
    // An agent's folder holds other agents, and nothing of its own.
    folder: declaration.form === "agent" ? root : declaration.folder,
    ...(given.length > 0 && { skillFolders: given.map(({ folder }) => folder) }),
    governing,
    menu,
    state: storage.files.volume ?? storage.files.own,
  };
}

/** What the sandbox is told to hide from a persona's shell, its file tools do not show either. */
function denialsOf(persona: Profile, { settings }: Catalogue): string[] | undefined {
  const sandbox = sandboxFor(persona, settings);
  if (sandbox === "off" || !sandbox.denyRead?.length) return persona.deny;
  const hidden = sandbox.denyRead.map((path) => {
    const start = path.startsWith("/") ? "/" : path.startsWith("~") ? "" : "./";
    return `Read(${start}${path})`;
  });
  return [...(persona.deny ?? []), ...hidden];
}

/** The paths that govern the team, beyond the standard file names. */
export function governingPaths(
  { declarations, workingCopy: root }: Pick<OpenWorkspace, "declarations" | "workingCopy">,
  catalogue: Catalogue,
): string[] {
  const declared = [
    ...catalogue.ruleFiles,
    ...catalogue.importedPaths,
    ...linkedGoverningPaths(declarations.root, catalogue),
    ...notifyFiles(declarations.root, catalogue.settings.notify),
  ];
  if (root === declarations.root) return declared;
  // A worktree has a copy of each.
  return [...declared, ...declared.map((file) => join(root, relative(declarations.root, file)))];
}

const known = new WeakMap<Catalogue, string[]>();

/** A governing file that is a symbolic link must not be writable under its other name. */
function linkedGoverningPaths(root: string, catalogue: Catalogue): string[] {
  const targets =
    known.get(catalogue) ??
    [
      ...[".nxs-personas", "nxs.yaml", ".claude", ".git"].map((name) => join(root, name)),
      ...["CLAUDE.md", "AGENTS.md"].map((name) => join(root, name)),
      ...catalogue.ruleFiles,
      ...[...catalogue.profiles()].flatMap(({ declaration: { file, folder, form } }) =>
        form === "agent" ? [] : [file, folder],
      ),
    ].flatMap(targetIfLinked);
  known.set(catalogue, targets);
  return targets;
}

function targetIfLinked(path: string): string[] {
  try {
    const real = realpathSync.native(path);
    return real === path ? [] : [real];
  } catch {
    return [];
  }
}
