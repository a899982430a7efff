import { type Diagnostic, nearest, parseMcpName } from "@troupe/core";
import type { Entry } from "../folder/entry.js";
import { error, inFile, type Problem, quoted, START, warning } from "../problems/problem.js";
import type { SettingsFile } from "../settings/load-settings.js";

/** Adds the workspace's deny rules to each persona's own, and reports those that name nothing. */
export function linkDenyRules(entries: readonly Entry[], source: SettingsFile): Diagnostic[] {
  const { deny: shared, mcpServers = {} } = source.settings;
  const personas = entries.filter((entry) => entry.kind === "persona");
  let appTools: string[] | undefined;
  const problemsOf = (rules: readonly string[], at = START) =>
    rules.flatMap((rule): Problem[] => {
      const name = rule.replace(/\(.*/s, "");
      const server = parseMcpName(name)?.server;
      if (server === undefined && !name.startsWith("app__")) return [];
      // A persona has an app's tool only by naming it in full.
      appTools ??= personas
        .flatMap(({ value }) => value?.tools ?? [])
        .flatMap((tool) => /^app__(.*)/s.exec(tool)?.[1] ?? []);
      const written = server ?? name.slice("app__".length);
      const known = server === undefined ? appTools : Object.keys(mcpServers);
      if (known.some((one) => fits(written, one))) return [];
      const [code, why] =
        server === undefined
          ? ["unknown_tool", "no persona is allowed such a tool"]
          : ["unknown_mcp_server", `no MCP server is called ${quoted(server)}`];
      const msg = `${quoted(rule)} denies nothing: ${why}.`;
      // If no known name is similar, the rule may be meant for another workspace, so it is only a warning.
      const meant = written.includes("*") ? undefined : nearest(written, known);
      return meant === undefined
        ? [warning(code, at, msg, "Correct the name, or remove the rule.")]
        : [error(code, at, msg, `Did you mean ${quoted(meant)}? If not, remove the rule.`)];
    });

  const diagnostics = inFile(source.file, problemsOf(shared ?? [], source.places?.deny));
  for (const { value: persona, file, places } of personas) {
    if (persona?.deny) diagnostics.push(...inFile(file, problemsOf(persona.deny, places?.deny)));
    if (persona && shared) persona.deny = [...new Set([...(persona.deny ?? []), ...shared])];
  }
  return diagnostics;
}

/** A name with a wildcard is matched by its prefix, up to the first wildcard. */
function fits(written: string, name: string): boolean {
  const [start = "", ...rest] = written.toLowerCase().split("*");
  return rest.length > 0 ? name.toLowerCase().startsWith(start) : name.toLowerCase() === start;
}
