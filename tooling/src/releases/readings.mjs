import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { ROOT } from "../checkout/paths.mjs";
import { reply, startRig } from "../rig/rig.mjs";

/** For each release, `VERSION.db` and `VERSION.jsonl`: what the API read from it, a call to a line. */
export const FIXTURES = join(ROOT, "tooling/releases");

/**
 * A workspace that holds nothing but the database. Every persona answers at once. The file is a backup. Unless
 * `asBackup` is set, it is switched to WAL mode, in which a release leaves its own database.
 */
export async function restore(file, { asBackup = false } = {}) {
  const rig = await startRig({ ".nxs/workspace.db": readFileSync(file) }, () =>
    reply("Continued."),
  );
  const db = new Sqlite(join(rig.root, ".nxs/workspace.db"));
  if (!asBackup) db.pragma("journal_mode = WAL");
  db.close();
  return rig;
}

/** Opens the workspace with no API key, so that reading it does not advance any open work. */
export function openToRead(rig) {
  return rig.open({ host: "in-process", env: { ...rig.env, ANTHROPIC_API_KEY: undefined } });
}

/** Calls a method such as `board.show`. */
export async function read(workspace, method, args) {
  const result = await method.split(".").reduce((owner, name) => owner[name], workspace)(...args);
  if (method === "status") return { operations: result.operations };
  if (!(Symbol.asyncIterator in result)) return result;
  const items = [];
  for await (const item of result) items.push(item);
  return items;
}

/** Everything that can be read, each with the call that reads it. */
export async function readAll(workspace) {
  const readings = [];
  async function note(method, ...args) {
    const result = await read(workspace, method, args);
    readings.push({ method, args, result });
    return result;
  }
  for (const { root, threads } of (await note("status", { all: true })).operations) {
    await note("workflows.audit", root);
    for (const { thread_id, session } of threads) {
      await note("thread", thread_id);
      if (session) await note("transcript", session);
    }
  }
  for (const { id } of (await note("board.list", { status: "all" })).items)
    await note("board.show", id);
  for (const { workflow } of (await note("workflows.list")).instances) {
    await note("workflows.get", { workflowId: workflow.id });
    await note("workflows.audit", workflow.id);
  }
  await note("threads");
  await note("search", { text: "changed" });
  await note("board.search", "notes");
  await note("memory.list");
  await note("usage");
  await note("runs.latest");
  await note("status", { all: true, refs: { ticket: "7" } });
  return readings;
}
