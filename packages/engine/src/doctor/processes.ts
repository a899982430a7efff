import type { HostState } from "../host/socket.js";
import { readEnvironmentFile } from "../service/environment-file.js";
import { serviceFiles } from "../service/files.js";
import type { DaemonState } from "../service/state.js";
import { machineHome } from "../workspace/home.js";
import type { Site } from "../workspace/site.js";
import type { Stored } from "./database.js";
import { broken, fine, type Verdict, warning } from "./verdict.js";

export function checkHost({ files }: Site, host?: HostState, stored?: Stored): Verdict {
  if (host) return fine(`Running as process ${host.pid}.`);
  if (!stored?.hasWork) return fine("Not running. One starts when there is work.");
  return warning(
    "Work is waiting, and no host answers.",
    `\`nxc status\` starts one. If it does not stay, read ${files.hostLog}.`,
  );
}

export function checkDaemon({ root, env }: Site, daemon?: DaemonState, stored?: Stored): Verdict {
  const file = machineHome(env) ? serviceFiles(env).environment : undefined;
  const exposed = file && readEnvironmentFile(file).warning;
  const here = daemon?.workspaces.find((workspace) => workspace.root === root);
  if (here?.state === "failing") {
    return broken(`It cannot attend this workspace: ${here.error}`, "Mend that. It keeps trying.");
  }
  if (stored?.server && !here) {
    return warning(
      "No daemon attends this workspace, so other machines see this one as offline.",
      daemon ? "Register it with `nxs name OWNER/REPO`." : "Run `nxs sync daemon install`.",
    );
  }
  if (exposed) return warning(`Other users can read ${file}.`, "Make it private with `chmod 600`.");
  if (!daemon) return fine("Not running. One machine needs none.");
  if (here && !daemon.has_key) {
    return warning("It has no model key of its own.", `Put one in ${file}, and send it SIGHUP.`);
  }
  return fine(
    `Running as process ${daemon.pid}, and ${here ? "attends" : "does not attend"} this workspace.`,
  );
}
