import { join } from "node:path";
import { TroupeError } from "@troupe/core";
import {
  documentsOf,
  ITEM_KINDS,
  type Query,
  type Registry,
  type SearchIndex,
} from "@troupe/registry";
import { openSearchIndex } from "@troupe/store";
import { catalogueOf, prepareStateFolder, readTeam, type Storage } from "@troupe/workspace";
import type { TeamCaller } from "../calls/callers.js";
import type { RuleSearchOptions, RuleSearchResult } from "./api.js";
import { checkVerb } from "./read.js";
import { currentRegistry } from "./registry.js";

const DEFAULT_LIMIT = 10;

/** Its number changes with the index's tables or tokenizer. */
const INDEX_FILE = "search-1.db";

/** Each workspace's index, and the registry that it was last given. */
const opened = new WeakMap<Storage, { index: SearchIndex; registry?: Registry }>();

export async function search(
  who: TeamCaller,
  text: string,
  options: RuleSearchOptions = {},
): Promise<RuleSearchResult> {
  const query = queryOf(text, options);
  const { storage } = who;
  const registry = await currentRegistry(who.declarations);
  let state = opened.get(storage);
  if (state?.registry !== registry) {
    const personas = await personasFor(who);
    state = opened.get(storage) ?? { index: openIndex(storage) };
    opened.set(storage, state);
    state.index.update(documentsOf(registry, personas));
    state.registry = registry;
  }
  const items = state.index.search({ ...query, limit: query.limit + 1 });
  return { items: items.slice(0, query.limit), more: items.length > query.limit };
}

/** A session finds the personas that its operation runs on, which are those it can reach. */
async function personasFor({ storage, caller, declarations }: TeamCaller) {
  if (caller.kind === "person") return (await readTeam(declarations)).personas;
  const catalogue = catalogueOf(storage, caller.operation);
  return catalogue.handles.flatMap((handle) => catalogue.persona(handle) ?? []);
}

/** The file only saves time, so a workspace that cannot be written to is searched without it. */
function openIndex(storage: Storage): SearchIndex {
  let index: SearchIndex;
  try {
    prepareStateFolder(storage.files);
    index = openSearchIndex(join(storage.files.own, INDEX_FILE));
  } catch {
    index = openSearchIndex(":memory:");
  }
  storage.events.once("close", index.close);
  return index;
}

function queryOf(text: string, { kind, verb, limit = DEFAULT_LIMIT }: RuleSearchOptions): Query {
  checkVerb(verb);
  if (!Number.isSafeInteger(limit) || limit < 1) {
    const msg = `The limit cannot be ${limit}. Use a whole number of 1 or more.`;
    throw new TroupeError("validation", "INVALID_LIMIT", msg);
  }
  const known = ITEM_KINDS.find((word) => word === (kind === "skill" ? "guidance" : kind));
  if (kind !== undefined && !known) {
    const msg = `${JSON.stringify(kind)} is not a kind. Use one of skill, ${ITEM_KINDS.join(", ")}.`;
    throw new TroupeError("validation", "INVALID_KIND", msg);
  }
  return { text, kind: known, verb, limit };
}
