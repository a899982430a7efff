const UNCOLOURED = "exports.colorize = (_colour, text) => text;";

/**
 * By a file of a library, what stands in for each of its imports that leads to code which Troupe never
 * runs. A relative path in a stand-in starts from that file's folder.
 */
const STAND_INS = {
  // The parser's errors are reworded and printed by the CLI, so oclif's printing is left out, and with it
  // its help, templates and spinners.
  "@oclif/core/lib/flags.js": {
    "./errors": 'module.exports = require("./errors/errors/cli");',
    "./help": "",
  },
  "@oclif/core/lib/parser/errors.js": {
    "../errors": 'module.exports = require("../errors/errors/cli");',
    "../ux/theme": UNCOLOURED,
  },
  "@oclif/core/lib/parser/help.js": { "../ux": UNCOLOURED },
  // It reads no standard input, and logs nothing.
  "@oclif/core/lib/parser/parse.js": {
    "node:readline": "",
    "../logger": "exports.makeDebug = () => () => {};",
  },
  "@oclif/core/lib/errors/errors/cli.js": { "wrap-ansi": "", "../../ux/theme": UNCOLOURED },
  // Half of zod is its messages in other languages.
  "zod/v4/classic/external.js": { "../locales/index.js": "export {};" },
  "zod/v4/core/index.js": { "../locales/index.js": "export {};" },
  "zod/v4/mini/external.js": { "../locales/index.js": "export {};" },
};

/** It shortens stack traces, and asks for the home folder as it loads, which throws where there is none. */
const EVERYWHERE = { "clean-stack": "module.exports = (stack) => stack;" };

/** An esbuild plugin that leaves out the parts of libraries that would only slow every start. */
export const leanLibraries = {
  name: "lean-libraries",
  setup(build) {
    const names = [EVERYWHERE, ...Object.values(STAND_INS)].flatMap(Object.keys);
    const filter = new RegExp(`^(${names.join("|").replaceAll(".", "\\.")})$`);
    build.onResolve({ filter }, ({ path, importer, resolveDir }) => {
      const file = importer.split("node_modules/").at(-1);
      const contents = STAND_INS[file]?.[path] ?? EVERYWHERE[path];
      if (contents === undefined) return undefined;
      const pluginData = { contents, resolveDir };
      return { path: `${path} in ${file}`, namespace: "stand-in", pluginData };
    });
    build.onLoad({ filter: /./, namespace: "stand-in" }, ({ pluginData }) => pluginData);
  },
};
