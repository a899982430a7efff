import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { openWorkspace } from "../open.js";

test.each([
  ["send", undefined, "to"],
  ["send", "coder", "to"],
  ["send", { to: "coder" }, "body"],
  ["reply", { thread: "t_1", body: 42 }, "body"],
  ["wait", "t_1", "thread"],
  ["resume", "t_1", "thread"],
  ["withdraw", { thread_id: "t_1" }, "thread"],
  ["search", "words", "text"],
])("%s(%j) says that it lacks %s", async (method, request, field) => {
  const folder = temporaryFolder({ ".nxs-personas/.keep": "" });
  onTestFinished(folder.remove);
  const workspace = await openWorkspace({ cwd: folder.path, env: {} });
  await expect(workspace[method](request).finally(workspace.close)).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining(`"${field}"`),
  });
});
