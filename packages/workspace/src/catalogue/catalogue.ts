import { dirname } from "node:path";
import type { Menu } from "@troupe/composer";
import type { Catalogue as Decidable } from "@troupe/coordinator";
import { lazyField, sha256 } from "@troupe/core";
import type {
  Channel,
  Persona,
  Profile,
  Rule,
  RuleBindings,
  RuleGuard,
  Settings,
  Skill,
  SkillHead,
  Team,
  TeamOutline,
} from "@troupe/declarations";
import type { Store } from "../storage/storage.js";
import type { Conventions } from "./conventions.js";
import { NO_RULES } from "./rulebook.js";

/** The declarations and settings that an operation runs on, as the folder has them or as frozen. */
export interface Catalogue extends Decidable {
  persona(handle: string): Persona | undefined;
  profiles(): Iterable<Profile>;
  guards: RuleGuard[];
  rule(subject: string): FrozenRule | undefined;
  /** The files that the rules were loaded from. */
  ruleFiles: string[];
  /** An imported skill that one of the personas has. */
  skill(name: string): Skill | undefined;
  /** What `nxs.yaml` and the conventions import. */
  importedPaths: string[];
  /** The project's committed conventions. Absent in an operation that release 0.1 opened, which froze none. */
  conventions?(): string | undefined;

  /** Absent where no user-level folder is read. */
  userLevel?: UserLevel;
}

/** `text` is the blob key of the body. The rule's own hash cannot serve, since it ignores white space. */
type FrozenRule = Rule & { text: string };

/** The user-level folder, the names that come from it, and those that the workspace hides. */
interface UserLevel {
  path: string;
  added: string[];
  shadowed: string[];
}

export interface LiveCatalogue extends Catalogue {
  /** Stores whatever part of it is not stored yet. */
  freeze(store: Store): void;
}

/** A frozen catalogue names its parts by hash, so two catalogues share all that they have in common. */
export interface Manifest {
  settings: Settings;
  channels: Channel[];
  userLevel?: UserLevel;
  personas: [handle: string, profile: string, body: string][];
  /** The workspace's folder when it was frozen. */
  root?: string;
  /** The blob key of the conventions' text. */
  conventions?: string | null;
  guards: RuleGuard[];
  rules: Omit<FrozenRule, "body">[];
  /** `text` is the key of the body. */
  skills?: (SkillHead & { text: string })[];
  importedPaths?: string[];
  ruleFiles: string[];
}

const withHash = lazyField("hash");

export function liveCatalogue(
  team: Team,
  rulebook = NO_RULES,
  { text: conventions, imported = [] }: Partial<Conventions> = {},
): LiveCatalogue {
  const { personas, channels, settings, skills } = team;
  const userLevel = userLevelOf(team);
  const byHandle = new Map(personas.map((persona) => [persona.handle, persona]));
  const rules = rulebook.rules.map((rule) => ({ ...rule, text: sha256(rule.body) }));
  const shared = {
    settings,
    channels,
    userLevel,
    guards: rulebook.guards,
    ruleFiles: rulebook.files,
    importedPaths: [...team.importedPaths, ...imported],
    root: dirname(team.path),
  };
  const ruleHeads = rules.map(({ body: _, ...head }) => head);
  let hash: string | undefined;
  // A profile holds its file's hash, which covers the body.
  const hashOf = () => {
    hash ??= sha256(
      JSON.stringify([shared, ruleHeads, skills, conventions, personas.map(profileOf)]),
    );
    return hash;
  };
  const catalogue: Omit<LiveCatalogue, "hash"> = {
    conventions: () => conventions,
    ...shared,
    rule: (subject) => rules.find((rule) => rule.subject === subject),
    skill: (name) => skills.find((skill) => skill.name === name),
    channel: (name) => channels.find((channel) => channel.name === name),
    handles: [...byHandle.keys()],
    persona: (handle) => byHandle.get(handle),
    profiles: () => personas,
    freeze({ blobs }) {
      const keep = blobs.put;
      blobs.keep(hashOf(), () => {
        for (const { body } of rules) keep(body);
        const manifest: Manifest = {
          ...shared,
          rules: ruleHeads,
          skills: skills.map(({ body, ...head }) => ({ ...head, text: keep(body()) })),
          conventions: conventions === undefined ? null : keep(conventions),
          personas: personas.map((persona) => [
            persona.handle,
            keep(JSON.stringify(profileOf(persona))),
            keep(persona.body),
          ]),
        };
        return JSON.stringify(manifest);
      });
    },
  };
  return withHash(catalogue, hashOf);
}

export function userLevelOf({
  userPath,
  personas,
  channels,
  shadowed,
}: TeamOutline): UserLevel | undefined {
  if (userPath === undefined) return undefined;
  const added = [...personas, ...channels]
    .filter(({ declaration }) => declaration.origin === "user")
    .map((entry) => ("handle" in entry ? entry.handle : entry.name));
  return { path: userPath, added, shadowed };
}

/** Never touches `body`, which decodes the whole file when it is read. */
function profileOf(persona: Persona): Partial<Profile> {
  const profile: Record<string, unknown> = {};
  for (const key in persona) if (key !== "body") profile[key] = persona[key as keyof Profile];
  return profile;
}

/** A rule that one of the catalogue's own declarations names. */
export function frozenRule(catalogue: Catalogue, subject: string): FrozenRule {
  const rule = catalogue.rule(subject);
  if (!rule) throw new Error(`The rule ${subject} was not frozen with this operation`);
  return rule;
}

/** The skills that a persona may call up, and those that are in its prompt. */
export function skillsOf(catalogue: Catalogue, { uses, preloads }: Profile) {
  const named = (names: Profile["uses"]) =>
    Array.isArray(names) ? names.flatMap((name) => catalogue.skill(name) ?? []) : [];
  return { offered: named(uses), preloaded: named(preloads) };
}

/** What a prompt says of the rules that bind a session. */
export function menuOf(catalogue: Catalogue, { skills, guards }: Required<RuleBindings>): Menu {
  return {
    entries: skills.map((subject) => frozenRule(catalogue, subject)),
    guarded: guards.some(({ subject }) => subject),
  };
}
