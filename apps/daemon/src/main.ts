#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { errorCode, errorMessage, TroupeError } from "@troupe/core";
import { log, runDaemon } from "./run.js";

const HELP = `Attend every registered workspace: run its sessions and keep it in sync.

USAGE
  $ nxsd [--json]

FLAGS
  --json     Print one JSON value on stdout at the end, for errors too.
  --version  Print the version.

DESCRIPTION
  It runs in the foreground and logs JSON lines to stderr. SIGTERM stops it, and the next start
  continues the sessions. SIGHUP reloads the list of workspaces and the environment file.
  \`nxs name OWNER/REPO\` registers a workspace. \`nxs sync daemon install\` sets up a service.

EXAMPLES
  $ nxsd
  $ NXS_SERVICE_INSTANCE=trial nxsd`;

const FLAGS = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
  json: { type: "boolean" },
} as const;

function print(json: object, text?: string): void {
  const output = process.argv.includes("--json") ? JSON.stringify(json) : text;
  if (output) process.stdout.write(`${output}\n`);
}

async function main(): Promise<void> {
  const { values } = parseArgs({ options: FLAGS });
  if (values.help) return print({ help: HELP }, HELP);
  if (values.version) {
    // This file lies one folder below its package's root, as source and in the flat bundle alike.
    const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
    const { version } = JSON.parse(manifest) as { version: string };
    return print({ version }, version);
  }
  await runDaemon(process.env);
  print({ stopped: true });
}

function classify(error: unknown): TroupeError {
  if (error instanceof TroupeError) return error;
  return errorCode(error)?.startsWith("ERR_PARSE_ARGS")
    ? new TroupeError("validation", "usage", `${errorMessage(error)}. See \`nxsd --help\`.`)
    : new TroupeError("internal", "unexpected", errorMessage(error));
}

await main().catch((error) => {
  const { kind, code, message: msg } = classify(error);
  log("failed", { code, error: msg });
  print({ error: { kind, code, msg } });
  process.exitCode = code === "usage" ? 2 : 1;
});
