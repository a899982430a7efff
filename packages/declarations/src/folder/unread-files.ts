import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Diagnostic } from "@troupe/core";
import { listFolder, readBytes } from "../files/read.js";
import { START, warning } from "../problems/problem.js";

/** A file that looks like a declaration, but is in a place from which none is loaded. */
export interface UnreadFile {
  /** The name by which its writer would address it. */
  name: string;
  cause: Diagnostic;
}

export const DOCUMENT =
  /^(readme|changelog|licen[cs]e|contributing|notes|todo|index|agents|claude)\b/i;
const DECLARATION_SUFFIX = /(\.(md|markdown|mdx|ya?ml)(\.txt)?|\.toml)$/i;
/** These bound the search: reference material may be large, and every command searches it. */
const MOST_FILES = 50;
const MOST_LEVELS = 3;
const MOST_FOLDERS = 200;

/** A file beside the personas' folders, or among the channel files. Its name alone decides. */
export function unreadBeside(file: string, kind: "persona" | "channel"): UnreadFile[] {
  const name = basename(file);
  if (name.startsWith(".") || DOCUMENT.test(name) || !DECLARATION_SUFFIX.test(name)) return [];
  return [unread(file, kind, declaredIn(file)?.name)];
}

/**
 * The misplaced declarations in a folder that declares nothing. The folder may hold notes, so files other than a
 * `SKILL.md` are judged by their content. The search is breadth-first.
 */
export function unreadWithin(folder: string): UnreadFile[] {
  const found: UnreadFile[] = [];
  const folders = [{ path: folder, level: 1 }];
  let read = 0;
  for (const { path, level } of folders) {
    for (const entry of listFolder(path).value ?? []) {
      const { name } = entry;
      const child = `${path}/${name}`;
      if (name.startsWith(".") || name === "node_modules") continue;
      if (entry.isDirectory() || (entry.isSymbolicLink() && existsSync(`${child}/SKILL.md`))) {
        if (folders.length < MOST_FOLDERS) folders.push({ path: child, level: level + 1 });
      } else if (/^skill\.md$/i.test(name)) {
        found.push(unread(child, "persona", declaredIn(child)?.name ?? basename(path)));
      } else if (level <= MOST_LEVELS && DECLARATION_SUFFIX.test(name) && !DOCUMENT.test(name)) {
        if (++read > MOST_FILES) continue;
        const declared = declaredIn(child);
        const isMisnamed = level === 1 && /^(skills?|persona|agent)\./i.test(name);
        if (declared) found.push(unread(child, declared.kind, declared.name));
        else if (isMisnamed) found.push(unread(child, "persona", basename(folder)));
      }
    }
  }
  return found;
}

/** A guess without the YAML parser, which a cached load must not need. */
function declaredIn(file: string): { kind: "persona" | "channel"; name: string } | undefined {
  const text = new TextDecoder().decode(readBytes(file).value);
  const isYaml = /\.ya?ml(\.txt)?$/i.test(file);
  const [, frontmatter = ""] = /^\s*---[ \t]*\r?\n(.*?)\n---/s.exec(text) ?? [];
  const keys = isYaml ? text : frontmatter;
  const [, key, name] =
    /^(name|handle):[ \t]+["']?([\p{L}\p{N}_][\p{L}\p{N}_.-]*)/mu.exec(keys) ?? [];
  if (!name) return undefined;
  if (/^members:/m.test(keys)) return { kind: "channel", name };
  return isYaml && key === "name" ? undefined : { kind: "persona", name };
}

function unread(file: string, kind: "persona" | "channel", declared?: string): UnreadFile {
  const stem = basename(file).replace(DECLARATION_SUFFIX, "");
  const name = declared ?? (/^skill$/i.test(stem) ? "NAME" : stem);
  const place = kind === "persona" ? `${name}/SKILL.md` : `channels/${name}.yaml`;
  const notes = declared ? "" : " Other material belongs in a sub-folder.";
  const remedy = `To declare a ${kind}, move it to ${place} in the declarations folder.${notes}`;
  return {
    name,
    cause: { ...warning("unread_file", START, "This file is not read.", remedy), file },
  };
}
