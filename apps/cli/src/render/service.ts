import type { ServiceStatus } from "@troupe/daemon/manager";
import { lines, paragraphs, type Text, table } from "../terminal/text.js";

export function renderService(service: ServiceStatus): Text {
  const installed = service.installed
    ? `Installed as ${service.file}. Its log is ${service.log}.`
    : "Not installed as a service. `nxs sync daemon install` does that.";
  if (!service.running) return lines(["The daemon is not running.", installed]);

  const summary = [`The daemon is running as process ${service.pid}.`, installed];
  if (!service.has_key) {
    summary.push(
      `It has no model key. Put one in ${service.environment_file}, and send it SIGHUP.`,
    );
  }
  const rows = service.workspaces.map(({ name, state, root, error }) => [
    name,
    state,
    error ?? root,
  ]);
  const workspaces =
    rows.length > 0
      ? table(["WORKSPACE", "STATE", "WHERE"], rows)
      : "No workspace is registered. Run `nxs name OWNER/REPO` in one.";
  return paragraphs([lines(summary), workspaces]);
}
