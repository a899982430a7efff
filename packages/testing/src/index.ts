export { type FakeClock, fakeClock } from "./fake-clock.js";
export { sequentialIds } from "./sequential-ids.js";
export { type Files, type TemporaryFolder, temporaryFolder } from "./temporary-folder.js";
