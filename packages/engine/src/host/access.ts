import { realpathSync } from "node:fs";
import { join } from "node:path";
import { findPersona, type Session } from "@troupe/coordinator";
import type { Access } from "@troupe/permissions";
import type { Catalogue } from "../team/catalogue.js";

export function accessOf(root: string, catalogue: Catalogue, session: Session): Access {
  if (session.role === "summary") return { rules: [], mode: "plan", root, folder: root };
  const { tools, permissions, declaration } = findPersona(catalogue, session.persona);
  const governing = linkedGoverningPaths(root, catalogue);
  return { rules: tools, mode: permissions, root, folder: declaration.folder, governing };
}

const known = new WeakMap<Catalogue, string[]>();

/** A governing file that is a symbolic link must not be writable under its other name. */
function linkedGoverningPaths(root: string, catalogue: Catalogue): string[] {
  const targets =
    known.get(catalogue) ??
    [
      ...[".nxs-personas", "nxs.yaml", ".claude", ".git"].map((name) => join(root, name)),
      ...[...catalogue.profiles()].flatMap(({ declaration: { file, folder } }) => [file, folder]),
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
