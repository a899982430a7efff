import type { Git } from "./git.js";

/** What the person's settings say about new commits. */
export interface Committer {
  /** Fallback settings for whichever of name and email the person has not set. */
  config: Record<string, string>;
  signs: boolean;
}

export async function committerOf(git: Git): Promise<Committer> {
  const keys = "^(user\\.(name|email)|commit\\.gpgsign)$";
  const { text } = await git.attempt(["config", "-z", "--type=bool-or-str", "--get-regexp", keys]);
  const settings = new Map(text.split("\0").map((entry) => entry.split("\n") as [string, string]));
  // Git reads an empty value as "false".
  const has = (key: string) => (settings.get(key) ?? "false") !== "false";
  return {
    config: {
      ...(has("user.name") ? {} : { "user.name": "Troupe" }),
      ...(has("user.email") ? {} : { "user.email": git.place.env.EMAIL || "troupe@localhost" }),
    },
    signs: settings.get("commit.gpgsign") === "true",
  };
}

export interface NewCommit {
  tree: string;
  parents: readonly string[];
  message: string;
}

/** The arguments and options of the command that writes a commit and moves no ref. */
export function commitCommand({ tree, parents, message }: NewCommit, { config, signs }: Committer) {
  const args = [
    "commit-tree",
    signs ? "-S" : "--no-gpg-sign",
    ...parents.flatMap((parent) => ["-p", parent]),
    tree,
  ];
  const input = `${message.replaceAll("\0", "").toWellFormed().trimEnd()}\n`;
  return [args, { config: { ...config, "i18n.commitEncoding": "UTF-8" }, input }] as const;
}
