import type { Catalogue as Decidable } from "@troupe/coordinator";
import { sha256 } from "@troupe/core";
import {
  type Channel,
  DEFAULT_SETTINGS,
  type Persona,
  type Profile,
  type Rule,
  type RuleGuard,
  type Settings,
  type Team,
} from "@troupe/declarations";
import type { Store } from "../workspace/site.js";
import { NO_RULES } from "./rulebook.js";

/** The declarations and settings that an operation runs on, as the folder has them or as frozen. */
export interface Catalogue extends Decidable {
  persona(handle: string): Persona | undefined;
  profiles(): Iterable<Profile>;
  guards: RuleGuard[];
  rule(subject: string): FrozenRule | undefined;
  /** The files that the rules were loaded from. */
  ruleFiles: string[];
  /** Absent where no user-level folder is read. */
  userLevel?: UserLevel;
}

/** `text` is the key of the body: a rule's own hash does not see its white space. */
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
interface Manifest {
  settings: Settings;
  channels: Channel[];
  userLevel?: UserLevel;
  personas: [handle: string, profile: string, body: string][];
  guards: RuleGuard[];
  rules: Omit<FrozenRule, "body">[];
  ruleFiles: string[];
}

export function liveCatalogue(team: Team, rulebook = NO_RULES): LiveCatalogue {
  const { personas, channels, settings } = team;
  const userLevel = userLevelOf(team);
  const byHandle = new Map(personas.map((persona) => [persona.handle, persona]));
  const rules = rulebook.rules.map((rule) => ({ ...rule, text: sha256(rule.body) }));
  const shared = {
    settings,
    channels,
    userLevel,
    guards: rulebook.guards,
    ruleFiles: rulebook.files,
  };
  const ruleHeads = rules.map(({ body: _, ...head }) => head);
  let hash: string | undefined;
  return {
    // A profile holds its file's hash, which covers the body.
    get hash() {
      hash ??= sha256(JSON.stringify([shared, ruleHeads, personas.map(profileOf)]));
      return hash;
    },
    ...shared,
    rule: (subject) => rules.find((rule) => rule.subject === subject),
    channel: (name) => channels.find((channel) => channel.name === name),
    handles: [...byHandle.keys()],
    persona: (handle) => byHandle.get(handle),
    profiles: () => personas,
    freeze({ blobs }) {
      const keep = (content: string) => {
        const key = sha256(content);
        blobs.keep(key, () => content);
        return key;
      };
      blobs.keep(this.hash, () => {
        for (const { body } of rules) keep(body);
        const manifest: Manifest = {
          ...shared,
          rules: ruleHeads,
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
}

function userLevelOf({ userPath, personas, channels, shadowed }: Team): UserLevel | undefined {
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

const REMEMBERED = 8;
const thawed = new WeakMap<Store, Map<string, Catalogue>>();

export function frozenCatalogue(store: Store, hash: string): Catalogue {
  const known = thawed.get(store) ?? new Map<string, Catalogue>();
  if (!known.has(hash) && !store.blobs.has(hash)) return absentCatalogue(hash);
  const catalogue = known.get(hash) ?? thaw(store, hash);
  if (known.size >= REMEMBERED && !known.has(hash)) known.clear();
  thawed.set(store, known.set(hash, catalogue));
  return catalogue;
}

/** Declarations stay on the machine that froze them. Its operations are read here without them. */
function absentCatalogue(hash: string): Catalogue {
  const none = () => undefined;
  const empty = { handles: [], channels: [], guards: [], ruleFiles: [], profiles: () => [] };
  return { hash, settings: DEFAULT_SETTINGS, ...empty, persona: none, channel: none, rule: none };
}

/** Every session's prompt lists the first profiles, so those are parsed only once. */
const KEPT_PROFILES = 200;

/** Reads the manifest. A persona is read when it is asked for. */
function thaw({ blobs }: Store, hash: string): Catalogue {
  const { personas, rules, ...shared }: Manifest = JSON.parse(blobs.get(hash));
  const parts = new Map(personas.map(([handle, profile, body]) => [handle, { profile, body }]));
  const read = new Map<string, Persona>();
  const profiles: Profile[] = [];
  return {
    hash,
    ...shared,
    // A setting that is newer than the operation has its default.
    settings: { ...DEFAULT_SETTINGS, ...shared.settings },
    rule(subject) {
      const head = rules.find((rule) => rule.subject === subject);
      return head && { ...head, body: blobs.get(head.text) };
    },
    channel: (name) => shared.channels.find((channel) => channel.name === name),
    handles: [...parts.keys()],
    persona(handle) {
      const part = parts.get(handle);
      if (part && !read.has(handle)) {
        read.set(handle, { ...JSON.parse(blobs.get(part.profile)), body: blobs.get(part.body) });
      }
      return read.get(handle);
    },
    *profiles() {
      for (const [index, [, key]] of personas.entries()) {
        const profile: Profile = profiles[index] ?? JSON.parse(blobs.get(key));
        if (index < KEPT_PROFILES) profiles[index] = profile;
        yield profile;
      }
    },
  };
}
