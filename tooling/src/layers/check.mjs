import { dirname, join, resolve } from "node:path";
import { LAYER_OF, SCOPE } from "./table.mjs";

const TESTING = `${SCOPE}testing`;
const UNLISTED = "has no layer. Correct the name, or add it to tooling/src/layers/table.mjs.";
const FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

const isTest = (file) => /\.(test|fixture)\.[cm]?[jt]sx?$/.test(file);

/** One line for each dependency or import that breaks the layers. */
export function checkLayers(packages) {
  return packages.flatMap(({ folder, manifest, imports }) => {
    const manifestFile = join(folder, "package.json");
    if (!LAYER_OF.has(manifest.name)) return [`${manifestFile}: ${manifest.name} ${UNLISTED}`];
    const declared = FIELDS.flatMap((field) =>
      Object.keys(manifest[field] ?? {}).map((name) => ({
        at: manifestFile,
        problem: layerProblem(manifest.name, name, field === "devDependencies"),
      })),
    );
    const imported = imports.map((found) => ({
      at: `${found.file}:${found.line}`,
      problem: importProblem(folder, manifest, found),
    }));
    return [...declared, ...imported].flatMap(({ at, problem }) =>
      problem ? `${at}: ${problem}` : [],
    );
  });
}

function layerProblem(from, to, forTests) {
  if (!to.startsWith(SCOPE) || (forTests && to === TESTING)) return undefined;
  const [own, other] = [LAYER_OF.get(from), LAYER_OF.get(to)];
  if (own === undefined || other === undefined) return `${to} ${UNLISTED}`;
  if (other < own) return undefined;
  return `${from} (layer ${own}) may not use ${to} (layer ${other}). Declare an interface, and let a higher layer plug it in.`;
}

function importProblem(folder, manifest, { file, specifier }) {
  if (/^[./]/.test(specifier)) {
    const stays = `${resolve(dirname(file), specifier)}/`.startsWith(`${resolve(folder)}/`);
    return stays ? undefined : `${specifier} leaves the package. Import the other one by its name.`;
  }
  if (!specifier.startsWith(SCOPE)) return undefined;
  const name = specifier.split("/", 2).join("/");
  const isDeclared = FIELDS.some((field) => manifest[field]?.[name]);
  return (
    layerProblem(manifest.name, name, isTest(file)) ??
    (isDeclared
      ? undefined
      : `${name} is not a dependency. Add it to ${join(folder, "package.json")}.`)
  );
}
