import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "tsup";
import { ROOT } from "../checkout/paths.mjs";
import { compileOnce } from "./compile-once.mjs";
import { fewChunks } from "./few-chunks.mjs";
import { FOR_NODE, MIGRATIONS, REQUIRE } from "./for-node.mjs";
import { leanLibraries } from "./lean-libraries.mjs";
import { parserBuild } from "./parser-build.mjs";
import { isChunk } from "./publish.mjs";
import { bundledSqlite, directBuiltins } from "./quick-start.mjs";

const COMMANDS = join(ROOT, "apps/cli/src/bin");
const HOST = join(ROOT, "packages/engine/src/host-main.ts");
const DAEMON = join(ROOT, "apps/daemon/src/main.ts");
const MANUAL = join(ROOT, "docs");
const TEAMS = join(ROOT, "packages/services/src/setup/teams");
const LIBRARIES = {
  index: join(ROOT, "packages/engine/src/index.ts"),
  testing: join(ROOT, "packages/testing/src/index.ts"),
};

/** Only the scripts that mention `require` pay for making one. A `#!` line stays the first. */
const provideRequire = {
  name: "provide-require",
  renderChunk(code) {
    if (!/\brequire\b/.test(code)) return undefined;
    return { code: code.replace(/^(#!.*\n)?/, (shebang) => shebang + REQUIRE) };
  },
};

function commandEntries() {
  const names = readdirSync(COMMANDS).filter((name) => /^[^.]+\.ts$/.test(name));
  return Object.fromEntries(names.map((name) => [basename(name, ".ts"), join(COMMANDS, name)]));
}

/**
 * Writes the bundle to a folder, and returns the source files that went into each script. The
 * folder is flat, so code in any chunk finds `./host.js`, `./migrations/` and `./docs/` beside itself.
 * @returns {Promise<Map<string, string[]>>}
 */
export async function compile(folder, { types = false } = {}) {
  await build({
    ...FOR_NODE,
    entry: { ...commandEntries(), nxsd: DAEMON, host: HOST, ...LIBRARIES },
    outDir: folder,
    dts: types && { entry: LIBRARIES },
    splitting: true,
    // Names are kept, so that a user's stack trace can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    plugins: [directBuiltins, provideRequire],
    define: {
      PARSER_BUILD: JSON.stringify(parserBuild(ROOT)),
      __dirname: "import.meta.dirname",
      __filename: "import.meta.filename",
    },
    // oclif asks for typescript only to run unbuilt commands, which ours never are.
    external: ["typescript"],
    noExternal: [/^better-sqlite3$/],
    esbuildPlugins: [fewChunks, leanLibraries, bundledSqlite],
    metafile: true,
  });
  copyFiles(MIGRATIONS, ".sql", join(folder, "migrations"));
  copyFiles(MANUAL, ".md", join(folder, "docs"));
  cpSync(TEAMS, join(folder, "teams"), { recursive: true });
  const sources = takeSources(join(folder, "metafile-esm.json"));
  compileOnce(folder, [...sources.keys()].filter(isChunk));
  return sources;
}

function copyFiles(from, extension, to) {
  for (const name of readdirSync(from).filter((name) => name.endsWith(extension))) {
    cpSync(join(from, name), join(to, name));
  }
}

function takeSources(metafile) {
  const { outputs } = JSON.parse(readFileSync(metafile, "utf8"));
  rmSync(metafile);
  return new Map(
    Object.entries(outputs).map(([script, { inputs }]) => [
      basename(script),
      Object.keys(inputs).filter((source) => inputs[source].bytesInOutput > 0),
    ]),
  );
}
