import { basename, join, relative, sep } from "node:path";
import { foldCase, literalNames, matchesPath, namesBelow } from "../patterns/path.js";
import { type Access, declaredPatterns, type FileTool, offeredTools, writes } from "./grants.js";
import { ALLOWED, refuse, type Verdict } from "./verdict.js";

/** Where any workspace keeps its state: in `.nxs/`, or in `troupe/` inside its git folder. */
const STATE_FOLDERS = /\/(?:\.nxs|\.git\/(?:worktrees\/[^/]+\/|modules\/.+\/)?troupe)\//s;

/**
 * Whether a file tool may touch a path. Every path is absolute, with symbolic links resolved.
 * The paths of deny rules are for `deniedFiles` to judge, which needs the links.
 * A verdict on a folder says nothing of what it holds: a search asks about each file it finds.
 */
export function checkFile(access: Access, tool: FileTool, path: string): Verdict {
  const { mode, root, folder, skillFolders = [] } = access;
  const writing = writes(tool);
  if (writing && mode === "plan") return refuse({ kind: "plan_mode", tool });
  const patterns = declaredPatterns(access, tool);
  if (patterns.length === 0) {
    return refuse({ kind: "tool_not_granted", tool, offered: offeredTools(access) });
  }

  // If one of the persona's folders contains the workspace, the workspace's rules still apply.
  const folders = writing ? [] : [folder, ...skillFolders].filter((it) => !namesBelow(it, root));
  const inFolder = folders.find((it) => namesBelow(it, path));
  const inWorkspace = namesBelow(root, path);
  if (isState(access, inFolder ?? (inWorkspace ? root : sep), path)) {
    return refuse({ kind: "workspace_state", path });
  }
  if (inFolder || mode === "bypassPermissions") return ALLOWED;
  if (!inWorkspace) {
    const reach = folders.includes(folder) ? [root, folder] : [root];
    return refuse({ kind: "outside_workspace", path, reach });
  }

  const fromRoot = inWorkspace.join("/");
  const matching = patterns.filter((pattern) => matchesPath(pattern, fromRoot));
  const governing = writing ? governingNames(access, path) : [];
  if (governing.length > 0) {
    if (matching.some((pattern) => namesLiterally(pattern, governing))) return ALLOWED;
    return refuse({ kind: "governing_file", path, rule: `${tool}(${fromRoot})` });
  }
  if (matching.length > 0 || (writing && mode === "acceptEdits")) return ALLOWED;
  const rules = patterns.map((pattern) => `${tool}(${pattern})`);
  return refuse({ kind: "path_not_granted", tool, path, rules });
}

/** Only the path below `base` counts, since a persona's folder or a root may itself be inside a state folder. */
function isState({ state }: Access, base: string, path: string): boolean {
  if (STATE_FOLDERS.test(foldCase(`/${relative(base, path)}/`))) return true;
  if (state === undefined) return false;
  const inState = (one: string) => namesBelow(foldCase(state), foldCase(one)) !== undefined;
  return inState(path) && !inState(base);
}

function namesLiterally(pattern: string, names: string[]): boolean {
  const spelled = literalNames(pattern).map(foldCase);
  return names.every((name) => spelled.includes(name));
}

/** Git, Troupe or a coding agent honours each of these in a subfolder too. */
const AT_ANY_DEPTH = [".git", ".claude", ".nxs-personas", "nxs.yaml", "claude.md", "agents.md"];

/** Whether a file, given by its absolute path, is one of those that govern the personas. */
export function governsPersonas(
  place: { root: string; governing: readonly string[] },
  path: string,
): boolean {
  return governingNames({ ...place, folder: place.root }, path).length > 0;
}

/**
 * The case-folded names in a path that mark it as governing the personas. A write needs a rule that
 * names each of them literally. An ordinary path has none.
 */
function governingNames(
  access: Pick<Access, "root" | "folder" | "governing">,
  path: string,
): string[] {
  const { root, folder, governing = [] } = access;
  const nested = (namesBelow(root, path) ?? [])
    .map(foldCase)
    .filter((name) => AT_ANY_DEPTH.includes(name));
  // The persona's folder may be a link to anywhere. Under `.nxs-personas` it is in `nested`
  // already.
  const places = [join(root, "gateway.yaml"), ...governing, ...(nested.length ? [] : [folder])];
  const holding = places.filter(
    (place) => namesBelow(root, place)?.length && namesBelow(foldCase(place), foldCase(path)),
  );
  return [...nested, ...holding.map((place) => foldCase(basename(place)))];
}
