import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, TroupeError } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { type StateFiles, serviceFiles } from "@troupe/workspace";
import { generateKey, type Signer, signerOf } from "../wire/keys.js";

export function machineKey(env: Environment): Signer {
  const { folder, machineKey } = serviceFiles(env);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return keyIn(machineKey);
}

const keyFile = ({ own }: StateFiles) => join(own, "workspace.key");

/** Creates no folder, so asking for the key never recreates the path of a moved or deleted workspace. */
export function workspaceKey(files: StateFiles): Signer {
  return keyIn(keyFile(files));
}

export function discardWorkspaceKey(files: StateFiles): void {
  rmSync(keyFile(files), { force: true });
}

function keyIn(file: string): Signer {
  if (!existsSync(file)) createKey(file);
  const pem = readFileSync(file, "utf8");
  try {
    return signerOf(pem);
  } catch {
    const msg = `${file} holds no key. Restore it, or delete it and have the new key trusted.`;
    throw new TroupeError("validation", "damaged_key", msg);
  }
}

/** Creating a hard link is atomic and fails if the file exists, so two commands that race get the same key. */
function createKey(file: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  writeFileSync(draft, generateKey(), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
}
