import { join, relative } from "node:path";
import { ROOT } from "../checkout/paths.mjs";

const ENGINE = join(ROOT, "packages/engine/src/index.ts");
/**
 * What the CLI's lazy modules import: its start-up code and the commands that are run most. Those are included because
 * their dozen small files take longer to find than to compile.
 */
const SHELL = ["shell/start", "commands/chat/send", "commands/chat/operations"].map((name) =>
  join(ROOT, `apps/cli/src/${name}.ts`),
);

/**
 * esbuild makes a chunk for each set of entries that share a module, which cut what every command
 * loads into some seventy files. This plugin makes each lazy module import all that is loaded before it
 * anyway, so that those modules have the same entries and stay together.
 */
export const fewChunks = {
  name: "few-chunks",
  setup(build) {
    build.onResolve({ filter: /./ }, async ({ kind, path, importer, resolveDir }) => {
      const from = relative(ROOT, importer);
      if (kind !== "dynamic-import" || !/^(apps\/cli|packages)\//.test(from)) return undefined;
      const target = await build.resolve(path, { kind: "import-statement", importer, resolveDir });
      if (target.external || target.path === ENGINE) return undefined;
      return { path: relative(ROOT, target.path), namespace: "lazy" };
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
      const before = path.startsWith("apps/cli/") ? SHELL : [ENGINE];
      const target = JSON.stringify(join(ROOT, path));
      const lines = [
        ...before.map((file) => `import ${JSON.stringify(file)};`),
        `export * from ${target};`,
      ];
      return { contents: lines.join("\n"), resolveDir: ROOT };
    });
  },
};
