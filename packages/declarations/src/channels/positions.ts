import type { Position } from "../problem.js";

/** Where the keys and values of one channel stand, in its own file or in a list. */
export interface Positions {
  key(...path: PropertyKey[]): Position;
  value(...path: PropertyKey[]): Position;
}
