// Lists all that is not real in a simulation. These tables apply to every file in the bundle but the
// simulation's own, so code gets the same stand-ins in whichever package or library it lies.
import { createRequire, isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { ROOT } from "../../checkout/paths.mjs";

const SIMULATION = join(ROOT, "tooling/src/simulation/");
const standIn = (name) => join(SIMULATION, "stand-ins", `${name}.ts`);

/**
 * By file of the product: the stand-in, and the exports that it replaces. A stand-in loads in the middle
 * of the product, so it may import only types from a file whose classes extend the product's.
 */
const REPLACED_EXPORTS = {
  "packages/declarations/src/settings/load-settings.ts": ["workspace", "loadDailyBudget"],
  "packages/exec/src/process/shell.ts": ["turn", "Shell"],
  "packages/git/src/index.ts": [
    "git",
    "Worktree, branchName, deleteBranch, diffOf, findBase, waitForLeftovers",
  ],
  "packages/host/src/turn/runtimes.ts": ["turn", "runtimeFor"],
  "packages/host/src/turn/shell.ts": ["turn", "groupRecordIn"],
  "packages/models/src/anthropic/client.ts": ["turn", "clientFor"],
  "packages/services/src/chat/watch.ts": ["workspace", "watch"],
  "packages/services/src/schedules/declared.ts": ["workspace", "readSchedules"],
  "packages/services/src/rules/registry.ts": ["workflows", "currentRegistry"],
  "packages/services/src/workflows/claim.ts": ["workflows", "claim"],
  "packages/services/src/workflows/programs.ts": ["workflows", "runProgram"],
  "packages/sync/src/border/neighbour.ts": [
    "workspace",
    "openNeighbour, visit, attend, isHostLocked",
  ],
  "packages/sync/src/identity/keys.ts": ["workspace", "workspaceKey, machineKey"],
  "packages/sync/src/identity/name.ts": ["workspace", "workspaceName"],
  "packages/sync/src/identity/registrations.ts": ["workspace", "storedName"],
  "packages/sync/src/nats/relay.ts": ["workspace", "openRelay"],
  "packages/workspace/src/catalogue/read.ts": ["workspace", "validTeam, withRules"],
  "packages/workspace/src/places/socket.ts": ["workspace", "ask"],
};

/**
 * By the end of a file's path: a wrapper in `world/shortcuts.ts`, and the exports that the wrapper only makes faster.
 */
const SHORTCUTS = {
  "packages/store/src/sqlite/statements.ts": ["keeping", "lazily", "reader", "writer"],
  "packages/sync/src/wire/keys.ts": ["remembering", "isSignedBy", "machineIdOf"],
  "node_modules/drizzle-orm/entity.js": ["byClassAlone", "is"],
};

/** These only compute, and stay real. No decision depends on the random bytes of `crypto`. */
const PURE = [
  "buffer",
  "crypto",
  "events",
  "path",
  "querystring",
  "stream",
  "stream/consumers",
  "stream/promises",
  "string_decoder",
  "url",
  "util",
  "zlib",
];

/** By module, its stand-in. An export that the stand-in lacks throws when it is called. */
const REPLACED = {
  fs: "fs",
  module: "module",
  "timers/promises": "timers",
  "better-sqlite3": "sqlite",
};

/**
 * The product may import these, but each of their exports throws when it is called. For a library, so
 * does every module of Node that is in neither list above.
 */
const DISABLED = [
  "child_process",
  "dns/promises",
  "fs/promises",
  "http",
  "net",
  "os",
  "readline",
  "tls",
  "vm",
  "worker_threads",
];

/** Covers what no import shows: a module's name that is computed at run time, and Node's globals. */
const BANNER = `import { createRequire as __createRequire } from "node:module";
const __disabled = (what) => { throw new Error("The simulation has no stand-in for " + what); };
const require = (name) => ${JSON.stringify(PURE)}.includes(name.replace(/^node:/, ""))
  ? __createRequire(import.meta.url)(name)
  : __disabled(name);
process.getBuiltinModule = require;
process.kill = () => __disabled("process.kill");
globalThis.fetch = () => __disabled("fetch");`;

const require = createRequire(import.meta.url);

/** An esbuild plugin that puts the stand-ins in. Whatever the tables do not cover fails the build. */
export function standIns(replacedExports = REPLACED_EXPORTS) {
  return {
    name: "stand-ins",
    setup(build) {
      // Without support for `import()`, one with a computed name goes through `require`.
      Object.assign(build.initialOptions, {
        banner: { js: BANNER },
        supported: { "dynamic-import": false },
      });
      replaceModules(build);
      replaceExports(build, replacedExports);
      takeShortcuts(build);
    },
  };
}

function replaceModules(build) {
  build.onResolve({ filter: /^[^./]|\.node$/ }, ({ path, importer }) => {
    const name = path.replace(/^node:/, "");
    const isReplaced = Object.hasOwn(REPLACED, name);
    if (!isBuiltin(path) && !isReplaced && !path.endsWith(".node")) return undefined;
    if (importer.startsWith(SIMULATION) || PURE.includes(name)) return { path, external: true };
    const isDisabled =
      DISABLED.includes(name) || (isBuiltin(path) && importer.includes("/node_modules/"));
    if (isReplaced || isDisabled) return { path: name, namespace: "stand-in" };
    const text =
      `${relative(ROOT, importer)} imports ${path}, which has no stand-in in the simulation. ` +
      "List it as PURE, REPLACED or DISABLED in tooling/src/simulation/build/stand-ins.mjs.";
    return { errors: [{ text }] };
  });
  build.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({
    contents: sourceInPlaceOf(path),
    resolveDir: SIMULATION,
  }));
}

function sourceInPlaceOf(name) {
  const file = Object.hasOwn(REPLACED, name) && JSON.stringify(standIn(REPLACED[name]));
  if (!isBuiltin(name)) return `export { default } from ${file};`;
  const keys = Object.keys(require(name)).filter((key) => /^[a-z]\w*$/i.test(key));
  return `${file ? `import * as given from ${file};` : "const given = {};"}
    const disabled = (key) => function () { __disabled(key + " of node:${name}"); };
    const all = Object.fromEntries(${JSON.stringify(keys)}.map((key) => [key, given[key] ?? disabled(key)]));
    export const { ${keys} } = all;
    export default all;`;
}

function takeShortcuts(build) {
  for (const [file, [wrapper, ...exports]] of Object.entries(SHORTCUTS)) {
    build.onLoad({ filter: new RegExp(`/${file}$`) }, ({ path, suffix }) => {
      if (suffix) return undefined;
      const real = JSON.stringify(`${path}?real`);
      const contents = `import * as real from ${real}; export * from ${real};
        import { ${wrapper} } from ${JSON.stringify(join(SIMULATION, "world/shortcuts.ts"))};
        ${exports.map((name) => `export const ${name} = ${wrapper}(real.${name});`).join("")}`;
      return { contents, loader: "js" };
    });
  }
}

/** A file or an export that has moved fails the build. */
function replaceExports(build, table) {
  const unused = new Set(Object.keys(table));
  build.onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
    const file = relative(ROOT, path);
    if (suffix || !Object.hasOwn(table, file)) return undefined;
    unused.delete(file);
    const [name, exports] = table[file];
    const real = JSON.stringify(`${path}?real`);
    const contents = `import { ${exports} } from ${real}; export * from ${real};
      export { ${exports} } from ${JSON.stringify(standIn(name))};`;
    return { contents, loader: "js" };
  });
  build.onEnd(() => ({
    errors: [...unused].map((file) => ({
      text: `${file} has a stand-in, but is gone or no longer imported. Correct REPLACED_EXPORTS in tooling/src/simulation/build/stand-ins.mjs.`,
    })),
  }));
}
