/**
 * An esbuild plugin. oclif loads two glob libraries at every start, to look for plugins and command
 * files. Our commands come from an explicit map and its configuration is never loaded, so it gets
 * empty modules in their place.
 */
export const withoutDiscovery = {
  name: "without-discovery",
  setup(build) {
    build.onResolve({ filter: /^(tinyglobby|minimatch)$/ }, ({ path, importer }) =>
      importer.includes("/@oclif/core/lib/config/") ? { path, namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};
