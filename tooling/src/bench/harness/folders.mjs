import { temporaryFolder } from "../../rig/rig.mjs";

const folders = [];
process.on("exit", () => {
  for (const folder of folders) folder.remove();
});

/**
 * A temporary folder that stays until the process ends. For some seconds after many files were deleted,
 * ext4 without a journal is many times slower to create one, which the next sample would pay for.
 */
export function lastingFolder(files) {
  const folder = temporaryFolder(files);
  folders.push(folder);
  return folder;
}
