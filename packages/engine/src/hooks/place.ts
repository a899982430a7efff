import { resolve } from "node:path";
import type { Place } from "@troupe/permissions";
import { realPath } from "@troupe/runtime/paths";
import type { Site } from "../workspace/site.js";

/** What a guard needs to judge the paths of a call made in `cwd`. */
export function placeOf({ root, env }: Site, cwd = "."): Place {
  return { root, cwd: resolve(root, cwd), home: env.HOME, realPath: whereItLeads };
}

/** No tool can open a path that leads nowhere, so it is judged as written. */
function whereItLeads(path: string): string {
  try {
    return realPath(path);
  } catch {
    return resolve(path);
  }
}
