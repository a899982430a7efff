/** Our commands come from an explicit map, report their own errors and show no spinner. */
const UNUSED = [
  "config/plugin",
  "config/plugin-loader",
  "config/ts-path",
  "errors/handle",
  "module-loader",
  "ux/action/simple",
  "ux/action/spinner",
];

/** oclif makes an instance of its spinner as it loads, so the stand-in has to be a class. */
const STAND_IN = "module.exports = class {};";

const SILENT = "module.exports = () => () => {};";

/** An esbuild plugin that leaves out the parts of oclif which every start would load and none runs. */
export const leanOclif = {
  name: "lean-oclif",
  setup(build) {
    const filter = new RegExp(`/@oclif/core/lib/(${UNUSED.join("|")})\\.js$`);
    build.onLoad({ filter }, () => ({ contents: STAND_IN }));
    // Only help needs the configuration, and nothing turns oclif's own debug output on.
    build.onResolve({ filter: /^(\.\/config|debug)$/ }, ({ path, importer }) =>
      /\/@oclif\/core\/lib\/(command|logger)\.js$/.test(importer)
        ? { path, namespace: "unused" }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: SILENT }));
  },
};
