import type { State } from "@troupe/coordinator";
import { DEFAULT_SETTINGS, type Persona, type Profile, type Rule } from "@troupe/declarations";
import type { Storage, Store } from "../storage/storage.js";
import type { Catalogue, Manifest } from "./catalogue.js";

const REMEMBERED = 8;
const parsed = new WeakMap<Store, Map<string, Catalogue>>();

/** The catalogue that an operation was opened on, read back from the store. */
export function frozenCatalogue(store: Store, hash: string): Catalogue {
  const known = parsed.get(store) ?? new Map<string, Catalogue>();
  let catalogue = known.get(hash);
  if (catalogue) return catalogue;
  if (!store.blobs.has(hash)) return absentCatalogue(hash);
  catalogue = readManifest(store, hash);
  if (known.size >= REMEMBERED) known.clear();
  parsed.set(store, known.set(hash, catalogue));
  return catalogue;
}

export function catalogueOfState(store: Store, { operation }: State): Catalogue {
  return frozenCatalogue(store, operation.catalogue);
}

export function catalogueOf({ store }: Storage, operation: string): Catalogue {
  return catalogueOfState(store, store.operations.load(operation));
}

/** Finds a rule that any operation has frozen with this hash, even if that operation has been renewed since. */
export function frozenVersion({ blobs }: Store, subject: string, hash: string): Rule | undefined {
  for (const key of blobs.objectsHolding(JSON.stringify(hash))) {
    const { rules }: Partial<Manifest> = JSON.parse(blobs.get(key));
    const head = Array.isArray(rules) && rules.find((it) => it?.subject === subject);
    if (!head || head.hash !== hash) continue;
    const { text, ...rule } = head;
    return { ...rule, body: blobs.get(text) };
  }
  return undefined;
}

/** An empty catalogue, for reading another machine's operation. Declarations stay on the machine that froze them. */
function absentCatalogue(hash: string): Catalogue {
  const none = () => undefined;
  const empty = { handles: [], channels: [], guards: [], ruleFiles: [], profiles: () => [] };
  const absent = { persona: none, channel: none, rule: none, skill: none };
  return { hash, settings: DEFAULT_SETTINGS, importedPaths: [], ...empty, ...absent };
}

/** Every session's prompt lists the first profiles, so those are parsed only once. */
const KEPT_PROFILES = 200;

/** Reads the manifest. A persona is read when it is asked for. */
function readManifest({ blobs, root }: Store, hash: string): Catalogue {
  const {
    personas,
    rules,
    skills = [],
    conventions,
    ...shared
  }: Manifest = JSON.parse(blobs.get(hash));
  /** Maps a frozen path to the workspace's current root, since the workspace may have been moved or copied. */
  const here = (path: string) =>
    root && shared.root && path.startsWith(`${shared.root}/`)
      ? root + path.slice(shared.root.length)
      : path;
  const profileAt = (key: string): Profile => {
    const profile: Profile = JSON.parse(blobs.get(key));
    const { declaration } = profile;
    declaration.file = here(declaration.file);
    declaration.folder = here(declaration.folder);
    return profile;
  };
  shared.ruleFiles = shared.ruleFiles.map(here);
  for (const { declaration } of shared.channels) declaration.file = here(declaration.file);
  const parts = new Map(personas.map(([handle, profile, body]) => [handle, { profile, body }]));
  const read = new Map<string, Persona>();
  const profiles: Profile[] = [];
  const conventionsText = conventions ? blobs.get(conventions) : undefined;
  return {
    hash,
    ...shared,
    // A setting that is newer than the operation gets its default, except that no default budget is added later.
    settings: Object.assign({}, DEFAULT_SETTINGS, { defaultBudget: undefined }, shared.settings),
    ...(conventions !== undefined && { conventions: () => conventionsText }),
    importedPaths: (shared.importedPaths ?? []).map(here),
    skill(name) {
      const head = skills.find((skill) => skill.name === name);
      if (!head) return undefined;
      const { text, file, folder, ...rest } = head;
      return { ...rest, file: here(file), folder: here(folder), body: () => blobs.get(text) };
    },
    rule(subject) {
      const head = rules.find((rule) => rule.subject === subject);
      return head && { ...head, body: blobs.get(head.text) };
    },
    channel: (name) => shared.channels.find((channel) => channel.name === name),
    handles: [...parts.keys()],
    persona(handle) {
      const part = parts.get(handle);
      if (part && !read.has(handle)) {
        read.set(handle, { body: blobs.get(part.body), ...profileAt(part.profile) });
      }
      return read.get(handle);
    },
    profiles: () => inTurn(personas, profiles, profileAt),
  };
}

/** Yields the profiles lazily. The first `KEPT_PROFILES` are cached in `kept`. */
function* inTurn(personas: Manifest["personas"], kept: Profile[], read: (key: string) => Profile) {
  for (const [index, [, key]] of personas.entries()) {
    const profile: Profile = kept[index] ?? read(key);
    if (index < KEPT_PROFILES) kept[index] = profile;
    yield profile;
  }
}
