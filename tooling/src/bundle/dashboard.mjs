import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../checkout/paths.mjs";

const PAGE = join(ROOT, "apps/dashboard/src/page");

/**
 * Builds the dashboard's page for browsers. No command imports these files: `nxs ui` serves them.
 * @returns {Promise<string[]>} The source files that went into it.
 */
export async function buildDashboard(folder) {
  const { metafile } = await build({
    entryPoints: [
      { in: join(PAGE, "main.tsx"), out: "page" },
      { in: join(PAGE, "styles/index.css"), out: "page" },
      { in: join(PAGE, "icon.svg"), out: "icon" },
    ],
    outdir: join(folder, "dashboard"),
    loader: { ".svg": "copy" },
    bundle: true,
    // @troupe/core uses `node:crypto` in one place, which the page leaves out.
    external: ["node:crypto"],
    format: "esm",
    target: ["chrome123", "firefox122", "safari17.5"],
    minify: true,
    // The licences are in the notices.
    legalComments: "none",
    metafile: true,
    logLevel: "silent",
  });
  return Object.keys(metafile.inputs);
}
