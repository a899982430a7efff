// The dashboard's own records, such as unsent text. They are files beside the database: only their owner can
// read them, no sandbox can, and they are in no event, so they never reach another machine.

import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@troupe/core";
import { checkPerson, preparePrivateFolder, writeWhole } from "@troupe/workspace";
import type { Reader } from "../calls/callers.js";
import type { PageRecordKind } from "./api.js";

function folderOf({ caller, storage }: Reader, kind: PageRecordKind): string {
  checkPerson(caller, "use the dashboard");
  return join(storage.files.own, "dashboard", kind);
}

export function readPageRecords(who: Reader, kind: PageRecordKind): unknown[] {
  const folder = folderOf(who, kind);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      try {
        return [JSON.parse(readFileSync(join(folder, name), "utf8"))];
      } catch {
        // Another dashboard has just removed it, or a power cut has left it empty.
        return [];
      }
    });
}

/** Each record is a file of its own, so two dashboards never undo each other's writes. */
export function writePageRecord(who: Reader, kind: PageRecordKind, id: string, record: unknown) {
  const file = () => join(folderOf(who, kind), `${sha256(id).slice(-32)}.json`);
  if (record === null) return rmSync(file(), { force: true });
  // The first write settles where the state is.
  if (!existsSync(folderOf(who, kind))) who.storage.write(() => {});
  preparePrivateFolder(folderOf(who, kind));
  writeWhole(file(), JSON.stringify(record));
}
