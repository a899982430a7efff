import { appName, isAppName, TroupeError } from "@troupe/core";
import type { WorkspaceOptions } from "../api/workspace.js";
import type { App, ToolFor } from "./app.js";

/** Checks what an app brings, so that a mistake shows when it starts and not in a session. */
export async function readApp({ tools = [], runtimes = [], host }: WorkspaceOptions): Promise<App> {
  const app = { tools: new Map<string, ToolFor>(), runtimes: byName("runtime", runtimes) };
  for (const [name, tool] of byName("tool", tools)) {
    const { prepareTool } = await import("./tool.js");
    app.tools.set(name, await prepareTool(tool));
  }
  if (host === "on-demand" && app.tools.size + app.runtimes.size > 0) {
    const msg = 'Tools and runtimes run in this process. Leave out host: "on-demand".';
    throw new TroupeError("validation", "conflicting_options", msg);
  }
  return app;
}

function byName<Item extends { name: string; run: unknown }>(
  kind: "tool" | "runtime",
  items: readonly Item[],
): Map<string, Item> {
  const invalid = (msg: string) => new TroupeError("validation", `invalid_${kind}`, msg);
  if (!Array.isArray(items)) throw invalid(`Give the ${kind}s as an array.`);
  const named = new Map<string, Item>();
  for (const item of items) {
    const name: unknown = item?.name;
    if (typeof name !== "string" || !isAppName(appName(name)) || isAppName(name)) {
      throw invalid(
        `A ${kind} cannot be called ${JSON.stringify(name)}. Use at most 59 letters, digits, hyphens and underscores, without ${appName("")} in front.`,
      );
    }
    if (named.has(appName(name))) throw invalid(`Two ${kind}s are called ${name}. Rename one.`);
    if (typeof item.run !== "function") throw invalid(`Give the ${kind} ${name} a run function.`);
    named.set(appName(name), item);
  }
  return named;
}
