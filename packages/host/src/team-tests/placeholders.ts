// What differs from one run to the next is written as `{{nxs.NAME}}` in a move.

import { type Session, type State, threadOf } from "@troupe/coordinator";

export type Values = Map<string, string | null | undefined>;

interface Folders {
  /** Where the session works. */
  root: string | undefined;
  workspace: string;
  home: string | undefined;
}

export function valuesFor(state: State, session: Session, folders: Folders): Values {
  const { worktree } = state.operation;
  const threads = state.threads.values();
  const own = threads.filter(({ opener }) => "session" in opener && opener.session === session.id);
  return new Map([
    ["thread", threadOf(state, session.thread).id],
    // Later entries win: the newest thread, and the session's own threads over all others.
    ...[...threads, ...own].map(({ to, id }) => [`thread.${to}`, id] as const),
    ["branch", worktree?.branch],
    ["base", worktree?.landed?.parent ?? worktree?.snapshot?.baseCommit],
    ...Object.entries(folders),
  ]);
}

/** Applies a change to every text in a value. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (_, it) => (typeof it === "string" ? change(it) : it));
}

/** Fills in the placeholders. `unknown` lists the placeholders that have no value, which stay as they are. */
export function filledIn<T>(value: T, values: Values): { filled: T; unknown: string[] } {
  const unknown: string[] = [];
  const filled = mapTexts(value, (text) =>
    text.replace(/\{\{nxs\.([^{}\s]+)\}\}/g, (whole, name) => {
      if (!values.get(name)) unknown.push(whole);
      return values.get(name) ?? whole;
    }),
  );
  return { filled, unknown };
}

/** The reverse of `filledIn`. The longest value is replaced first, since a worktree's path contains the home folder. */
export function withPlaceholders(text: string, values: Iterable<readonly [string, unknown]>) {
  return [...values]
    .filter((entry): entry is [string, string] => typeof entry[1] === "string")
    .filter(([, value]) => value.length > 1)
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((rest, [name, value]) => {
      const whole = new RegExp(`(?<![\\w.])${value.replace(/\W/g, "\\$&")}(?![\\w-])`, "g");
      return rest.replace(whole, () => `{{nxs.${name}}}`);
    }, text);
}
