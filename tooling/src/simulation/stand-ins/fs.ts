// The product finds no file but the folders of its worktrees, and what it writes goes nowhere. Any
// other function of `fs` throws.
import * as real from "node:fs";
import { folders } from "../scenario/repository.js";

/** The only real files that the product may read: the store's migrations, beside the bundle. */
const MIGRATIONS = new URL("./migrations/", import.meta.url).href;

const isMigration = (path: unknown): path is URL =>
  path instanceof URL && path.href.startsWith(MIGRATIONS);

export const readdirSync = (path: unknown) => (isMigration(path) ? real.readdirSync(path) : []);
export const readFileSync = (path: unknown) =>
  isMigration(path) ? real.readFileSync(path, "utf8") : "";

const nothing = () => undefined;
const itself = (path: string) => path;

export const { constants } = real;
export const existsSync = (path: string) => path === "/" || folders.has(path);
export const writeFile = (...args: [...unknown[], () => void]) => (args.at(-1) as () => void)();
export const realpathSync = Object.assign(itself, { native: itself });
export {
  nothing as closeSync,
  nothing as lstatSync,
  nothing as mkdirSync,
  nothing as openSync,
  nothing as renameSync,
  nothing as rmSync,
  nothing as statSync,
  nothing as writeFileSync,
};
