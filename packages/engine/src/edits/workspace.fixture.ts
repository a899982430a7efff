import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { onTestFinished } from "vitest";
import { openWorkspace } from "../open.js";

/** An open workspace at `repo/` in a temporary folder. */
export async function workspaceWith(files = {}) {
  const base = temporaryFolder();
  const path = (name) => join(base.path, "repo", name);
  const write = (more) =>
    base.write(
      Object.fromEntries(Object.entries(more).map(([name, body]) => [join("repo", name), body])),
    );
  mkdirSync(path(".nxs-personas"), { recursive: true });
  write(files);
  const env = { HOME: join(base.path, "home"), NXC_ACTOR: "user" };
  const workspace = await openWorkspace({ cwd: path("."), env, host: "in-process" });
  onTestFinished(async () => {
    await workspace.close();
    base.remove();
  });
  return {
    ...workspace,
    path,
    write,
    read: (name) => readFileSync(path(name), "utf8"),
    hasDatabase: () => existsSync(path(".nxs/workspace.db")),
  };
}

export const refusal = (promise) =>
  promise.then(
    () => "accepted",
    ({ code }) => code,
  );
