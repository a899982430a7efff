/** From the bottom up. A package may import only from the rows above its own in this list. */
const LAYERS = [
  ["core"],
  ["declarations", "testing"],
  ["registry", "permissions", "board", "memory"],
  ["composer", "coordinator", "workflows"],
  ["store", "runtime", "sync"],
  ["engine"],
  ["gateway"],
  ["daemon", "dashboard"],
  ["cli"],
  ["tooling"],
];

export const SCOPE = "@troupe/";

export const LAYER_OF = new Map(
  LAYERS.flatMap((names, layer) => names.map((name) => [SCOPE + name, layer])),
);
