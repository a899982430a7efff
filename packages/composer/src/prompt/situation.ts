import { count, oneLine } from "@troupe/core";
import { lines } from "../text/format.js";

/** The date, platform and git status when a session begins. */
export interface Situation {
  now: Date;
  platform: string;
  /** The lines of `git status --short --branch`. Null outside a repository, undefined if git did not say. */
  git: readonly string[] | null | undefined;
}

const MOST_PATHS = 20;

/** This text differs between sessions, so it comes after the cached part of the prompt. */
export function situationText({ now, platform, git }: Situation): string {
  const day = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) =>
    `${part}`.padStart(2, "0"),
  );
  const opening = `This session began on ${day.join("-")}, on ${platform}.`;
  if (!git) return git === null ? `${opening} The workspace is not in a git repository.` : opening;
  const [branch = "", ...changes] = git;
  const more = changes.length - MOST_PATHS;
  return lines(
    `${opening} Git's status then${changes.length === 0 ? ", with nothing uncommitted" : ""}:`,
    `    On branch ${oneLine(branch.replace(/^## /, ""), 200)}`,
    ...changes.slice(0, MOST_PATHS).map((line) => `    ${line.slice(0, 300)}`),
    more > 0 && `    and ${count(more, "more path")}`,
  );
}

/** For a session whose system prompt names the place that the workspace has left. */
export function movedNotice(from: string, to: string): string {
  return `The workspace is now in ${to}. Wherever you were told of ${from}, read this folder in its place.`;
}
