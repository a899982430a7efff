// The engine finds no file, and what it writes for people to read goes nowhere.
export * from "node:fs";

const nothing = () => undefined;
const itself = (path: string) => path;

export const existsSync = () => false;
export const readFileSync = () => "";
export const realpathSync = Object.assign(itself, { native: itself });
export {
  nothing as mkdirSync,
  nothing as renameSync,
  nothing as rmSync,
  nothing as statSync,
  nothing as writeFileSync,
};
