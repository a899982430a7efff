import { onceEach, oneLine } from "@troupe/core";
import type { Profile } from "@troupe/declarations";
import { lines, paragraphs } from "../text/format.js";
import { type DeclaredTeam, directory } from "./directory.js";
import { abilitiesOf, identity } from "./persona.js";

/** A command, the rest of its usage, and what it is for. */
export type CommandHint = readonly [command: string, rest: string, purpose: string];

const FOR_COMMISSIONS: CommandHint[] = [
  [
    "nxc send",
    " --to <handle> - <<'EOF'",
    "commissions somebody, who sees that message and nothing else. A response that does nothing but commission ends your turn, so put all that can run side by side in one",
  ],
  ["nxc list", "", "shows whom you may address"],
  ["nxc status", "", "shows who is working and who is waiting"],
];

const FOR_ALL: CommandHint[] = [["nxc threads show", " <id>", "prints a thread's messages"]];

/** Chat's section of a persona's prime block. `hints` are the commands of the sections that are empty. */
export function chatSection(persona: Profile, team: DeclaredTeam, extras: Extras): string {
  const known = sectionsOf(team)(persona);
  const key = JSON.stringify([extras.trustedWorkspaces, extras.hints.map(([command]) => command)]);
  if (!known.has(key)) known.set(key, composeChatSection(persona, team, extras));
  return known.get(key) as string;
}

interface Extras {
  trustedWorkspaces?: readonly string[];
  hints: CommandHint[];
}

/** Sections are cached, since a team never changes and each round asks for its members' sections again. */
const sectionsOf = onceEach((_: DeclaredTeam) =>
  onceEach((_: Profile) => new Map<string, string>()),
);

function composeChatSection(
  persona: Profile,
  team: DeclaredTeam,
  { trustedWorkspaces = [], hints }: Extras,
): string {
  const can = abilitiesOf(persona);
  const addressees =
    can.runs("nxc send") &&
    paragraphs(
      directory(team, persona.handle),
      trustedWorkspaces.length > 0 && otherWorkspaces(trustedWorkspaces),
    );
  const commands = [...(addressees ? FOR_COMMISSIONS : []), ...FOR_ALL, ...hints]
    .filter(([command]) => can.runs(command))
    .map(([command, rest, purpose]) => `- \`${command}${rest}\` ${purpose}.`);
  return paragraphs(
    identity(persona),
    addressees,
    "# Commands",
    lines(
      "- `nxc reply --thread <id>` answers in the thread you were handed, or with `--escalate` says that you cannot. Either ends your turn.",
      ...commands,
    ),
  );
}

/** The chat section for a person, or for a coding assistant that works for one. */
export function chatSectionForPeople(team: DeclaredTeam, folder: string): string {
  if ([...team.profiles()].length === 0) {
    return paragraphs(
      "# Whom you may address",
      `Nobody is declared in this workspace. A persona is a file: ${folder}/<name>/SKILL.md.`,
      origins(team, folder),
    );
  }
  return paragraphs(
    directory(team, undefined) ||
      "# Whom you may address\n\nNobody who is declared here takes a message from you.",
    "# Commands",
    lines(
      '- `nxc send --to <handle> "<text>" --wait` commissions somebody and prints the answer.',
      '- `nxc reply --thread <id> "<text>"` continues a thread, in the same session.',
      "- `nxc status` shows who is working, and what needs your decision.",
    ),
    origins(team, folder),
  );
}

/** Lists the declaration folders, if the user-level one declares anything. */
function origins({ userLevel }: DeclaredTeam, folder: string): string {
  if (!userLevel || userLevel.added.length + userLevel.shadowed.length === 0) return "";
  const { path, added, shadowed } = userLevel;
  const names = (all: readonly string[]) => oneLine(all.join(", "), 2000);
  return paragraphs(
    "# Declarations",
    lines(
      `- This workspace's folder: ${folder}`,
      `- The user-level folder: ${path}`,
      added.length > 0 && `- From the user-level folder: ${names(added)}`,
      shadowed.length > 0 && `- Hidden there by this workspace's own: ${names(shadowed)}`,
    ),
  );
}

function otherWorkspaces(names: readonly string[]): string {
  return (
    `This workspace trusts ${oneLine(names.join(", "), 2000)}. Address a persona there as ` +
    "`<owner>/<repo>/<handle>`. It works in its own repository and decides whom it admits."
  );
}
