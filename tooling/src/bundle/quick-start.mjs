const ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

/**
 * A named import of one of Node's modules, as esbuild minifies it. An import inside a string keeps its spaces, and so
 * does not match.
 */
const NODE_IMPORT = /(?<=^|[;}\n])import\{([\w$ ,]+)\}from("node:[\w/]+");/g;

/**
 * A tsup plugin. An `import` of one of Node's modules goes through the module loader and reads every
 * export, which loads more of Node. This reads only those that are used.
 */
export const directBuiltins = {
  name: "direct-builtins",
  renderChunk(code) {
    const reads = [...code.matchAll(NODE_IMPORT)].map(
      ([, names, module]) =>
        `const{${names.replaceAll(" as ", ":")}}=globalThis.process.getBuiltinModule(${module});`,
    );
    const rest = code.replace(NODE_IMPORT, "");
    return { code: rest.replace(/^(#!.*\n)?/, (shebang) => shebang + reads.join("")) };
  },
};

/** An esbuild plugin that bundles better-sqlite3's fifteen scripts. Its compiled part stays where npm put it. */
export const bundledSqlite = {
  name: "bundled-sqlite",
  setup(build) {
    build.onResolve({ filter: /^better-sqlite3\/build\// }, ({ path }) => ({
      path,
      external: true,
    }));
    build.onResolve({ filter: /^bindings$/ }, ({ path }) => ({ path, namespace: "addon" }));
    build.onLoad({ filter: /./, namespace: "addon" }, () => ({
      contents: `module.exports = () => require("${ADDON}");`,
    }));
  },
};
