const STAND_INS = [
  // Half of zod is its messages in other languages.
  { filter: /^\.\.\/locales\/index\.js$/, within: "/zod/v4/", contents: "export {};" },
  // It shortens stack traces, and asks for the home folder as it loads, which throws where there is none.
  { filter: /^clean-stack$/, within: "/", contents: "module.exports = (stack) => stack;" },
];

/** An esbuild plugin that replaces these imports of libraries. */
export const leanLibraries = {
  name: "lean-libraries",
  setup(build) {
    for (const { filter, within, contents } of STAND_INS) {
      build.onResolve({ filter }, ({ path, importer }) =>
        importer.includes(within)
          ? { path, namespace: "stand-in", pluginData: { contents } }
          : undefined,
      );
    }
    build.onLoad({ filter: /./, namespace: "stand-in" }, ({ pluginData }) => pluginData);
  },
};
