import { join } from "node:path";
import { serviceFolder } from "../identity/keys.js";
import type { Environment } from "../workspace/locate.js";

/** What the daemon of one service instance keeps under `HOME`. */
export function serviceFiles(env: Environment) {
  const folder = serviceFolder(env);
  return {
    folder,
    workspaces: join(folder, "workspaces"),
    environment: join(folder, "daemon.env"),
    lock: join(folder, "daemon.lock"),
    socket: join(folder, "daemon.sock"),
    log: join(folder, "daemon.log"),
  };
}
