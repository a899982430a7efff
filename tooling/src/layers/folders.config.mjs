// dependency-cruiser's rules for the folders. They leave tests out, which may drive a whole package.
import { options, TESTS } from "./layers.config.mjs";

export default {
  forbidden: [
    {
      name: "folder-cycle",
      comment: "These folders import each other. A type import counts.",
      scope: "folder",
      from: {},
      to: { circular: true },
    },
    // The rule above treats a folder as part of its parent, and so misses a cycle between a folder and its parent.
    ...[1, 2, 3, 4].map((levels) => ({
      name: "import-from-above",
      comment: "A file may not import from a folder that holds its own. Move what both need aside.",
      from: { path: `^(.+)${"/[^/]+".repeat(levels)}/[^/]+$` },
      to: { path: "^$1/[^/]+\\.[cm]?[jt]sx?$" },
    })),
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: { ...options, metrics: true, exclude: { path: [TESTS, "node_modules"] } },
};
