import { DEFAULT_SETTINGS, type Persona, type Profile } from "@troupe/declarations";
import type { Store } from "../workspace/site.js";
import type { Catalogue, Manifest } from "./catalogue.js";

const REMEMBERED = 8;
const thawed = new WeakMap<Store, Map<string, Catalogue>>();

/** The catalogue that an operation was opened on, read back from the store. */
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
