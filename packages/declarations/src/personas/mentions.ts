import { mentionAt } from "../yaml/check.js";
import type { Path, YamlSource } from "../yaml/source.js";
import type { ParsedPersona } from "./parsed.js";

/** The names under the `addressable` at `path`, for the team to look up. */
export function mentionsIn(
  source: YamlSource,
  path: Path,
): Pick<ParsedPersona, "callers" | "routes"> {
  const names = (list: Path) => {
    const found = source.items(list).flatMap((item) => mentionAt(source, item) ?? []);
    return found.length > 0 ? found : undefined;
  };
  return { callers: names([...path, "personas"]), routes: names(path) };
}
