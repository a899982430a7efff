import { TroupeError, timeText } from "@troupe/core";
import {
  CONVENTION,
  decideToForget,
  decideToRemember,
  isWrittenIn,
  type Memory,
  memorySection,
  recall as recallFrom,
} from "@troupe/memory";
import { migratedConventions, readConventions } from "@troupe/workspace";
import type { Binder } from "../calls/binder.js";
import { commandsOf, commitEdits, type TeamCaller } from "../calls/callers.js";
import { type Once, once } from "../calls/once.js";
import type { MemoryApi, MemoryView } from "./api.js";

export function memoryApi(bind: Binder<TeamCaller>): MemoryApi {
  return {
    remember: bind.method(remember),
    recall: bind.method(recall),
    list: bind.method(list),
    forget: bind.method(forget),
    migrate: bind.lazy(
      () => import("./migrate.js"),
      ({ migrate }) => migrate,
    ),
    prime: bind.method(memoryPrime),
  };
}

function view({ key, category, text, author, at }: Memory): MemoryView {
  return { key, category, text, author, updated_at: timeText(at) };
}

const FILE = "CLAUDE.md";

/** A migrated `CLAUDE.md` is the only home of its sections, so they are read from it each time. */
async function readMemories({ storage, declarations: { root } }: TeamCaller) {
  const all = storage.store.memories.all();
  const migrated = migratedConventions(root);
  if (!migrated) return { committed: [], stored: all };
  const markdown = readConventions(root) ?? "";
  const stored = all.filter((memory) => !isWrittenIn(markdown, memory));
  const { keyedSections } = await import("@troupe/memory/migration");
  const made = { category: CONVENTION, author: FILE, at: migrated.changedAt };
  const committed = keyedSections(
    markdown,
    stored.map(({ key }) => key),
  ).map((section, order): Memory => ({ ...section, ...made, order }));
  return { committed, stored };
}

async function allMemories(who: TeamCaller): Promise<Memory[]> {
  const { committed, stored } = await readMemories(who);
  return [...committed, ...stored];
}

async function refuseCommitted(who: TeamCaller, typed: string | undefined): Promise<void> {
  if (typed === undefined) return;
  const key = String(typed).trim().normalize("NFC");
  if (!(await readMemories(who)).committed.some((memory) => memory.key === key)) return;
  const message = `The memory "${key}" is a section of ${FILE}. Change or remove it there.`;
  throw new TroupeError("refused", "memory_in_file", message);
}

function remember(
  who: TeamCaller,
  memory: { text: string; key?: string; category?: string },
  { key }: Once = {},
): Promise<MemoryView> {
  const request = { memory, key };
  return once(who, "remember", request, async (keep) => {
    await refuseCommitted(who, memory.key);
    const { kept } = await commitEdits(
      who,
      "memory",
      ({ memories }, made, { maskFields }) => {
        const fact = decideToRemember(
          maskFields(memory, ["text", "key"]),
          memories.record,
          made.at,
        );
        return { facts: [fact], kept: view({ key: fact.key, ...fact.note, ...made }) };
      },
      ({ kept }) => keep(kept),
    );
    return kept;
  });
}

function forget(who: TeamCaller, name: string, { key }: Once = {}): Promise<{ key: string }> {
  const request = { name, key };
  return once(who, "forget", request, async (keep) => {
    await refuseCommitted(who, name);
    const { forgotten } = await commitEdits(
      who,
      "memory",
      ({ memories }, { at }) => {
        const fact = decideToForget(name, memories.record, at);
        return { facts: [fact], forgotten: { key: fact.key } };
      },
      ({ forgotten }) => keep(forgotten),
    );
    return forgotten;
  });
}

async function list(who: TeamCaller, { category }: { category?: string } = {}) {
  const wanted = (memory: Memory) => !category || memory.category === category.toLowerCase();
  return { memories: (await allMemories(who)).filter(wanted).map(view) };
}

async function recall(who: TeamCaller, text: string) {
  return { memories: recallFrom(await allMemories(who), text).map(view) };
}

export async function memoryPrime(who: TeamCaller): Promise<{ text: string }> {
  return { text: memorySection(await allMemories(who), await commandsOf(who)) };
}
