import { cell } from "./cell.js";

/** The time, to the second. */
export const clock = cell(Date.now());
setInterval(() => clock.set(Date.now()), 1000);
