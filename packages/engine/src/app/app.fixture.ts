import { PATH, project } from "../project.fixture.js";

/** Gives a function that opens the one folder as an app would. */
export function appFolder(files) {
  const folder = project(files, { PATH });
  return async function open(options) {
    const app = await folder.open(options);
    const activity = async (thread) => (await app.operation(thread)).threads[0].activity;
    return { ...app, activity };
  };
}

export const RULE = {
  "gateway.yaml":
    "skills:\n  review.refund:\n    verb: review\n    lifecycle: stable\n    body: Check the receipt first.\n",
};
