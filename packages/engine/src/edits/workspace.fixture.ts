import { project } from "../project.fixture.js";

export { refusal } from "../project.fixture.js";

/** An open workspace with no model behind it. */
export async function workspaceWith(files = {}) {
  const folder = project(files);
  return {
    ...folder,
    ...(await folder.open({ host: "in-process" })),
    hasDatabase: () => folder.has(".nxs/workspace.db"),
  };
}
