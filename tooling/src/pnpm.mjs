import { spawnSync } from "node:child_process";
import { ROOT } from "./checkout.mjs";

/** Runs pnpm at the top of the checkout, with its output shown. */
export function pnpmSucceeds(args) {
  return spawnSync("pnpm", args, { cwd: ROOT, stdio: "inherit" }).status === 0;
}
