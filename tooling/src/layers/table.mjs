/** Layer 0 comes first. A package may import only from the layers that come before its own. */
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
