import { dirname } from "node:path";
import { temporaryFolder } from "@troupe/testing";
import { onTestFinished } from "vitest";
import { openWorkspace } from "../open.js";

/** A folder that apps open, with no model key unless a test adds one. */
export function appFolder(files) {
  const folder = temporaryFolder(files);
  const home = temporaryFolder();
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home.path };
  const opened = [];
  onTestFinished(async () => {
    await Promise.all(opened.map((each) => each.close()));
    folder.remove();
    home.remove();
  });
  return async function open(options) {
    const workspace = await openWorkspace({
      ...options,
      cwd: folder.path,
      env: { ...env, NXC_ACTOR: "user", ...options.env },
    });
    opened.push(workspace);
    const start = async (to, body = "Do it.") => (await workspace.send({ to, body })).thread_id;
    return {
      ...workspace,
      start,
      ask: async (to, body) => workspace.wait({ thread: await start(to, body) }),
      activity: async (thread) =>
        (await workspace.status({ thread })).operations[0].threads[0].activity,
    };
  };
}

export const RULE = {
  "gateway.yaml":
    "skills:\n  review.refund:\n    verb: review\n    lifecycle: stable\n    body: Check the receipt first.\n",
};
