// Other programs restrict an agent with other keys. Ignoring such a key would leave the persona with every tool. So
// the key is enforced, and can only reduce access. If it is not understood, it removes every tool.
import { nearest } from "@troupe/core";
import { isScalar } from "yaml";
import type { Declaration, PermissionMode, Profile } from "../domain/persona.js";
import { type RestrictionKind, restrictionKind } from "../fields/restriction-keys.js";
import { isTool, readDenyRules, readTools, toolOf } from "../fields/tools.js";
import { error, type Problem, quoted, warning } from "../problems/problem.js";
import { checkYaml } from "../yaml/check.js";
import type { Path, YamlSource } from "../yaml/source.js";
import { RETIRED_KEYS } from "./key-warnings.js";
import { DENY_KEYS, KEY_PATHS, nxsSchema, toolsSchema } from "./schema.js";

type Form = Declaration["form"];
type Access = Pick<Profile, "tools" | "deny" | "permissions">;

/** A key that limits the tools or the mode, other than Troupe's own keys in their proper places. */
export interface Restriction {
  path: Path;
  kind: RestrictionKind;
}

/** Troupe's other keys that limit a persona. They take effect only in their proper place. */
const LIMITS = ["addressable", "guards", "budget", "working_tree", "sandbox"] as const;

/** The keys in every place where a writer may have put one of Troupe's. */
function keyPaths(source: YamlSource): string[][] {
  const within = (path: string[]): string[][] =>
    source.keys(path).flatMap((key) => {
      const child = [...path, key];
      const holdsKeys = path.length < 2 && /^(nxs|nsx|nxc|metadata)$/i.test(key);
      return holdsKeys ? within(child) : [child];
    });
  return within([]);
}

const isAt = (path: Path, place: Path) => path.join("\n") === place.join("\n");

export function restrictionsIn(source: YamlSource, form: Form): Restriction[] {
  const { tools, nxs } = KEY_PATHS[form];
  return keyPaths(source).flatMap((path) => {
    const [key = "", parent] = path.toReversed();
    if (isAt(path, tools) || isAt(path, [...nxs, "permissions"])) return [];
    if (parent === undefined && DENY_KEYS.includes(key)) return [];
    // As metadata, these two words describe a skill.
    if (parent === "metadata" && /^(tools?|permissions?)$/i.test(key)) return [];
    const kind = restrictionKind(key);
    return kind ? [{ path, kind }] : [];
  });
}

/** What is left of the declared access under all the restrictions, with a warning for each. */
export function restrict(
  declared: Access,
  restrictions: readonly Restriction[],
  source: YamlSource,
  form: Form,
): { access: Access; problems: Problem[] } {
  let access = declared;
  const unclear = new Set<Restriction>();
  for (const restriction of restrictions) {
    const narrowed = under(restriction, access, source, declared);
    if (!narrowed) unclear.add(restriction);
    access = narrowed ?? { ...access, tools: [] };
  }
  const { tools, nxs } = KEY_PATHS[form];
  const problems = restrictions.map((restriction) => {
    const { path, kind } = restriction;
    const key = quoted(path.join("."));
    const msg = unclear.has(restriction)
      ? `${key} looks like a restriction and is not understood, so the persona gets no tools.`
      : `${key} is not Troupe's key, and can only take access away. The persona ${abilities(access)}.`;
    const own =
      kind === "mode"
        ? `the mode as "${[...nxs, "permissions"].join(".")}" and the tools as "${tools}"`
        : kind === "deny"
          ? 'what the persona is denied as "disallowed-tools", at the top level'
          : `what the persona may use as "${tools}", at the top level`;
    return warning("unknown_key", source.keyAt(path), msg, `Remove it, and write ${own}.`);
  });
  return { access, problems };
}

/** A profile has `deny` only if there is a rule in it. */
export function denying(rules: readonly string[]): Pick<Profile, "deny"> {
  return rules.length > 0 ? { deny: [...new Set(rules)] } : {};
}

function abilities({ tools, deny, permissions }: Access): string {
  if (deny) return `${abilities({ tools, permissions })}, and is denied ${quoted(deny.join(" "))}`;
  if (permissions === "plan") return "runs in plan mode";
  if (!tools) return "has every tool";
  return tools.length > 0 ? `is limited to ${quoted(tools.join(" "))}` : "gets no tools";
}

/** Undefined if the restriction is not understood. */
function under(
  { path, kind }: Restriction,
  access: Access,
  source: YamlSource,
  declared: Access,
): Access | undefined {
  const node = source.node(path);
  const word = isScalar(node) ? node.value : undefined;
  const listed = () =>
    word === null || checkYaml(source, toolsSchema, path).value !== undefined
      ? readTools(source, path).value
      : undefined;
  switch (kind) {
    case "allow": {
      const entries = listed();
      if (!entries) return undefined;
      // In a published skill, `tools` may list the programs that it needs. The declared tool list then decides.
      const namesPrograms = path.at(-1) === "tools" && entries.length > 0 && !entries.some(isTool);
      if (namesPrograms && declared.tools) return access;
      return { ...access, tools: inBoth(access.tools, entries) };
    }
    case "deny": {
      const { value = [], problems } = readDenyRules(source, path);
      if (!listed() || problems.length > 0) return undefined;
      return { ...access, ...denying([...(access.deny ?? []), ...value]) };
    }
    case "mode": {
      const permissions = strictest(access.permissions, word);
      return permissions && { ...access, permissions };
    }
    case "read-only":
      if (typeof word !== "boolean") return undefined;
      return word ? { ...access, permissions: "plan" } : access;
    case "other":
      return undefined;
  }
}

/** Two different patterns of one tool count as having nothing in common. */
function inBoth(first: string[] | undefined, second: string[]): string[] {
  if (!first) return second;
  const within = (entries: string[], list: string[]) =>
    entries.filter((entry) => list.includes(entry) || list.includes(toolOf(entry)));
  return [...new Set([...within(first, second), ...within(second, first)])];
}

const STRICTEST_FIRST = ["plan", "default", "dontAsk", "acceptEdits", "bypassPermissions"] as const;

function strictest(mode: PermissionMode, other: unknown): PermissionMode | undefined {
  if (!STRICTEST_FIRST.some((known) => known === other)) return undefined;
  return STRICTEST_FIRST.find((known) => known === mode || known === other);
}

/** An error for each limit that is misspelt or misplaced, since the persona would run without it. */
export function strayLimits(source: YamlSource, form: Form): Problem[] {
  const { nxs } = KEY_PATHS[form];
  return keyPaths(source).flatMap((path) => {
    const key = path.at(-1) ?? "";
    const meant = LIMITS.find((limit) => limit === nearest(key, LIMITS));
    if (!meant || RETIRED_KEYS.includes(key) || isAt(path, [...nxs, meant])) return [];
    const isInPlace = isAt(path, [...nxs, key]);
    // Outside its proper place it may be another tool's key, unless its value fits our schema.
    const isOurs = isInPlace || nxsSchema.shape[meant].safeParse(source.value(path)).success;
    if (!isOurs) return [];
    const msg = `${quoted(path.join("."))} is not read, so it would limit nothing.`;
    const place = form === "skill" ? 'under "nxs:"' : "at the top level";
    const remedy = isInPlace ? `Did you mean "${meant}"?` : `Write it as "${meant}", ${place}.`;
    return [error(isInPlace ? "unknown_key" : "misplaced_key", source.keyAt(path), msg, remedy)];
  });
}
