// dependency-cruiser's rules for every file, tests included.

/** Layer 0 comes first. A package may import only from the layers that come before its own. */
const LAYERS = [
  ["packages/core"],
  ["packages/declarations", "packages/testing", "packages/exec", "packages/models"],
  [
    "packages/registry",
    "packages/permissions",
    "packages/board",
    "packages/memory",
    "packages/schedules",
    "packages/git",
  ],
  ["packages/composer", "packages/coordinator", "packages/workflows"],
  ["packages/store", "packages/runtime"],
  ["packages/workspace"],
  ["packages/services"],
  ["packages/host", "packages/sync"],
  ["packages/engine"],
  ["packages/gateway"],
  ["apps/daemon", "apps/dashboard"],
  ["apps/cli"],
  ["tooling"],
];

export const TESTS = "\\.(test|fixture)\\.[cm]?[jt]sx?$";

const PACKAGE = "^((?:packages|apps)/[^/]+|tooling)/";
const inAnyOf = (folders) => `^(${folders.join("|")})/`;

const layerRules = LAYERS.flatMap((folders, layer) =>
  folders.map((folder) => ({
    name: "wrong-layer",
    comment: `${folder} is in layer ${layer}, and may use only lower ones. Declare an interface, and let a higher layer plug it in.`,
    from: { path: inAnyOf([folder]) },
    to: {
      path: PACKAGE,
      pathNot: inAnyOf([folder, "packages/testing", ...LAYERS.slice(0, layer).flat()]),
    },
  })),
);

/** A library that only one package may use. */
const onlyIn = (folder, library) => ({
  name: "wrong-package",
  comment: `Among the packages and apps, only ${folder} uses this.`,
  from: { path: "^(packages|apps)/", pathNot: [inAnyOf([folder, "packages/testing"]), TESTS] },
  to: { path: library },
});

export const options = {
  tsPreCompilationDeps: true,
  doNotFollow: { path: "node_modules" },
  skipAnalysisNotInRules: true,
  enhancedResolveOptions: {
    exportsFields: ["exports"],
    conditionNames: ["import", "node", "default", "types"],
  },
};

export default {
  forbidden: [
    ...layerRules,
    {
      name: "no-layer",
      comment: "Add this package to the layers in tooling/src/layers/layers.config.mjs.",
      from: { path: PACKAGE, pathNot: inAnyOf(LAYERS.flat()) },
      to: {},
    },
    {
      name: "testing-in-source",
      comment: "Only tests and the tooling use @troupe/testing.",
      from: { pathNot: [inAnyOf(["packages/testing", "tooling"]), TESTS] },
      to: { path: "^packages/testing/" },
    },
    {
      name: "path-into-package",
      comment: "Import another package by its name.",
      from: { path: PACKAGE },
      to: { path: PACKAGE, pathNot: "^$1/", dependencyTypes: ["local"] },
    },
    {
      name: "not-found",
      comment: "Correct the path, or add the package to this one's package.json.",
      from: {},
      to: { couldNotResolve: true, path: "^(\\.|@troupe/)" },
    },
    {
      name: "file-cycle",
      comment: "These files import each other. A type import counts.",
      from: {},
      to: { circular: true },
    },
    onlyIn("packages/exec", "^(node:)?child_process$"),
    onlyIn("packages/models", "node_modules/(@anthropic-ai/(bedrock-|vertex-)?sdk|openai)/"),
    onlyIn("packages/store", "node_modules/(better-sqlite3|drizzle-orm)/"),
  ].map((rule) => ({ ...rule, severity: "error" })),
  options,
};
