import { realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { sha256 } from "@troupe/core";
import type { Notify } from "@troupe/declarations";
import type { Environment } from "@troupe/exec";

/** An address or a command, with the events of all the entries that name it. */
export interface Target extends Notify {
  key: string;
  /** For messages, which must not give an address away. */
  name: string;
}

export function targetsOf(entries: readonly Notify[] = []): Target[] {
  const targets = new Map<string, Target>();
  entries.forEach((entry, index) => {
    const key = sha256(JSON.stringify([entry.url, entry.run]));
    const name = `The ${entry.url ? "url" : "command"} of entry ${index + 1} of notify`;
    const known = targets.get(key) ?? { ...entry, key, name, on: [] };
    targets.set(key, { ...known, on: [...known.on, ...entry.on] });
  });
  return [...targets.values()];
}

const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

const valueIn = (env: Environment, name: string) =>
  (Object.hasOwn(env, name) && env[name]?.trim()) || "";

/** The variables that the entry names, and that are unset or empty. */
export function unsetIn({ url, run }: Notify, env: Environment): string[] {
  const names = [...(url ?? run ?? "").matchAll(REFERENCE)].map(([, name]) => name as string);
  return [...new Set(names)].filter((name) => valueIn(env, name) === "");
}

/** With its variables filled in. Undefined if that gives no address of the web. */
export function addressOf(url: string, env: Environment): URL | undefined {
  const text = url.replace(REFERENCE, (_, name: string) => valueIn(env, name));
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|<>()`'"\\])+/gs;
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

/** The words of a shell line, and those within a quoted one, such as the script of `sh -c`. */
function wordsOf(line: string): string[] {
  return (line.match(WORD) ?? []).flatMap((typed) => {
    const word = typed.replace(QUOTING, "$1$2$3");
    const inner = word === typed ? [] : wordsOf(word);
    return [word, word.slice(word.indexOf("=") + 1), ...inner];
  });
}

/**
 * The workspace's existing files that the commands name, as absolute paths with links resolved. The
 * commands run as the person, so no persona may write these. What those files run in turn is not found.
 */
export function notifyFiles(root: string, entries: readonly Notify[] = []): string[] {
  if (entries.length === 0) return [];
  const top = realpathSync(root);
  const files = entries
    .flatMap(({ run }) => wordsOf(run ?? ""))
    .flatMap((word) => {
      try {
        const file = realpathSync(resolve(top, word.replace(/^\$(PWD|\{PWD\})\//, "")));
        return file.startsWith(top + sep) && statSync(file).isFile() ? file : [];
      } catch {
        return [];
      }
    });
  return [...new Set(files)];
}
