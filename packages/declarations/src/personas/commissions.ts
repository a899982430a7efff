import type { Profile } from "../domain/persona.js";
import type { Mention, Position } from "../problems/problem.js";

/** The signs that a persona is meant to commission, though its tools do not let it. */
export interface CommissionSigns {
  /** Where its instructions explicitly tell it to commission. */
  told?: Position;
  /** The names that its instructions tell it to give work to. They count only if they name a colleague. */
  addressed: Mention[];
}

/** The start of an instruction. A verb elsewhere may be negated, or have another subject. */
const ORDER = String.raw`(?<=(?:^|[.:;,!]|\b(?:and|then|you|must|always|job is to))[ \t*#>-]{0,8})`;
/** Looks ahead for the verbs first: a lookbehind at every character would take longer than the rest of the parse. */
const before = (verbs: string) => String.raw`\b(?=${verbs})${ORDER}`;
const GIVE = "hand|send|assign|give|pass|dispatch";
const NAME = String.raw`(?:the |an? |your )?[\x60*@]{0,2}([\p{L}\p{N}_-]+)`;
const TOLD = new RegExp(
  String.raw`\bnxc send\b|${before("commission|delegate")}(?:commission|delegate)s? (?!is |are |of )`,
  "gim",
);
const ADDRESSED = new RegExp(
  String.raw`${before(`ask|have|${GIVE}`)}(?:ask|have|(?:${GIVE})(?: (?!back )[^\s.]+){1,6}? to) ${NAME}`,
  "gimu",
);
const DENIED = /\b(not|never|cannot|no)\b[^.;\n]*$|n't\b[^.;\n]*$/i;
const MOST_NAMES = 20;
const DENIES_SENDING = /^(\*|Bash(\(((nxc|nxs chat)( send)?)?[ :]?\*?\))?)$/;

type Access = Pick<Profile, "tools" | "deny" | "permissions">;

export const ruleAgainstSending = ({ deny }: Pick<Profile, "deny">) =>
  deny?.find((entry) => DENIES_SENDING.test(entry));

/** Whether some rule admits `nxc send`, with whatever arguments. */
export function mayCommission({ tools, deny, permissions }: Access) {
  if (permissions === "plan" || ruleAgainstSending({ deny })) return false;
  return (tools ?? ["Bash"]).some((entry) => {
    if (!/^Bash(\(|$)/.test(entry)) return false;
    if (entry === "Bash" || permissions === "bypassPermissions") return true;
    const pattern = entry.slice("Bash(".length, -1).trim().replace(/\s+/g, " ");
    const start = pattern.replace(/:?\*.*/s, "");
    return ["nxc send ", "nxs chat send "].some(
      (command) => start.startsWith(command) || (start !== pattern && command.startsWith(start)),
    );
  });
}

export function signsOfCommissions(
  profile: Access,
  body: string,
  inBody: (offset: number) => Position,
): CommissionSigns | undefined {
  if (mayCommission(profile)) return undefined;
  const matches = (pattern: RegExp) =>
    [...body.matchAll(pattern)]
      .slice(0, MOST_NAMES)
      .filter(({ index }) => !DENIED.test(body.slice(Math.max(0, index - 80), index)));
  const [told] = matches(TOLD);
  if (told) return { told: inBody(told.index), addressed: [] };
  const addressed = matches(ADDRESSED).map(({ 1: name = "", index }) => ({
    name,
    ...inBody(index),
  }));
  return addressed.length > 0 ? { addressed } : undefined;
}
