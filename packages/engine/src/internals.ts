// What the simulation drives. None of it is part of the published API.

export { reply } from "./chat/reply.js";
export { resume } from "./chat/resume.js";
export { send } from "./chat/send.js";
export { withdraw } from "./chat/withdraw.js";
export { Keyring } from "./host/credentials.js";
export { Host } from "./host/host.js";
export type { Launcher } from "./host/launchers.js";
export { linkToHost } from "./host/link.js";
export { type LiveCatalogue, liveCatalogue } from "./team/catalogue.js";
export type { Call } from "./workspace/call.js";
export { identify } from "./workspace/caller.js";
export { Binder } from "./workspace/services.js";
export { Site, type Store } from "./workspace/site.js";
