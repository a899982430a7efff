import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { foldCase, namesBelow } from "../patterns/path.js";
import { coversEveryCall } from "../patterns/rule.js";
import { globsOf, rulesOn } from "./deny-rules.js";
import type { Access, FileTool } from "./grants.js";

type RealPath = (path: string) => string;

/**
 * Finds the deny rule that keeps a tool from an absolute path, whatever its case. Ask about a path both as it was
 * written and with its links resolved. The result reflects the links as they are now, so use it for one tool call
 * only.
 */
export function deniedFiles(
  access: Access,
  tool: FileTool,
  realPath: RealPath,
): (path: string) => string | undefined {
  const rules = rulesOn(access.deny, tool).map(({ entry, pattern }) => ({
    entry,
    tests: coversEveryCall(pattern)
      ? [() => true]
      : globsOf(pattern).map((glob) => testFor(glob, access, realPath)),
  }));
  if (rules.length === 0) return () => undefined;
  const root = foldCase(access.root);
  return (path) => {
    const absolute = foldCase(path);
    const fromRoot = relative(root, absolute);
    return rules.find(({ tests }) => tests.some((test) => test(absolute, fromRoot)))?.entry;
  };
}

/** A container may run under an id that has no account, and so no home for `~` to mean. */
function accountHome(): string {
  try {
    return homedir();
  } catch {
    return "/nonexistent";
  }
}

function testFor(glob: string, access: Access, realPath: RealPath) {
  const { root, checkout, home = accountHome() } = access;
  // Only the names below the folder that a path shares with the root count: the workspace itself may lie
  // in a folder of a denied name.
  if (glob.startsWith("**")) {
    const matches = matcherOf(glob);
    return (_: string, fromRoot: string) => matches(fromRoot.replace(/^(?:\.\.\/)+/, ""));
  }
  const { base, glob: rest } = splitGlob(glob);
  const matches = rest === "" ? () => false : matcherOf(rest);
  // A denied file or folder that is a link is denied under the name of its target too.
  const below = (from: string) => {
    const start = /^~(?:\/|$)/.test(base) ? join(home, base.slice(1)) : resolve(from, base);
    const starts = [...new Set([start, realPath(start)].map(foldCase))];
    return (path: string) =>
      starts.some((one) =>
        rest === ""
          ? path === one
          : path.startsWith(join(one, "/")) && matches(path.slice(join(one, "/").length)),
      );
  };
  const inTree = below(root);
  if (checkout === undefined) return inTree;
  const inCheckout = below(realPath(checkout));
  const tree = foldCase(root);
  return (path: string) => inTree(path) || (inCheckout(path) && !namesBelow(tree, path));
}

/** The folders before the first wildcard, and the rest. */
function splitGlob(glob: string): { base: string; glob: string } {
  const names = glob.split("/");
  const first = names.findIndex((name) => /[*?[{]/.test(name));
  const fixed = first < 0 ? names.length : first;
  const base = names.slice(0, fixed).join("/").replace(/\\(.)/gs, "$1");
  return { base: base || (glob.startsWith("/") ? "/" : "."), glob: names.slice(fixed).join("/") };
}

function matcherOf(glob: string): (path: string) => boolean {
  const matches = picomatch(foldCase(glob), { dot: true, nonegate: true });
  return (path) => matches(path);
}
