import { nearest } from "@troupe/core";

/** A list of tools to allow or to deny, a permission mode, a read-only switch, or another limit. */
export type RestrictionKind = "allow" | "deny" | "mode" | "read-only" | "other";

const TOOLS = /^tools?|t[ols]{2,4}$/;
const DENYING = /^(dis|den[yi]|unallow|not?(allow|$)|block|forbid|exclu|ban|prohibit)/;
const ALLOWING = /^(|list|allow(list)?|available|enabled|permitted|only|whitelist)$/;
const OTHER =
  /^((dis)?allow(ed)?|den(y|ied)|forbidden|blocked|restrict(ed)?)(bash|commands|paths|files|dirs|directories)?$/;

/** How a key restricts an agent's tools, whichever program the key comes from and however it is spelt. */
export function restrictionKind(key: string): RestrictionKind | undefined {
  const word = key.toLowerCase().replace(/[^a-z]/g, "");
  if (word === "readonly") return "read-only";
  if (
    /^(perm|sandboxmode)/.test(word) &&
    nearest(word, ["permissions", "permissionmode", "sandboxmode"])
  ) {
    return "mode";
  }
  if (!TOOLS.test(word)) return OTHER.test(word) ? "other" : undefined;
  const stem = word.replace(TOOLS, "");
  const meant = nearest(stem, ["allowed", "disallowed"]);
  if (DENYING.test(stem) || meant === "disallowed") return "deny";
  if (ALLOWING.test(stem) || meant === "allowed") return "allow";
  return /^(restrict|permission)/.test(stem) ? "other" : undefined;
}
