import type { Checked } from "../problem.js";
import { readYaml } from "../yaml/check.js";
import type { Manifest } from "./declared.js";
import { manifestSchema } from "./schema.js";

export function parseManifest(text: string): Checked<Manifest> {
  const { value, problems } = readYaml(text, manifestSchema);
  if (!value) return { problems };
  const { namespace, layout } = value;
  const folders = (["skills", "capabilities", "flows"] as const).map((key) => layout?.[key] ?? key);
  return { value: { namespace, folders }, problems };
}
