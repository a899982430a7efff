// Node 20 compiles an ES module anew in every process, but lets a script's compiled code be cached. So the code of a
// large chunk moves into a script, and the chunk keeps only its imports and exports.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { runCompiled } from "./run-compiled.mjs";

/** Compiling a smaller chunk is as quick as reading its cached code. */
const LEAST_BYTES = 40_000;

/** Rewrites each chunk that is large enough to gain by it, unless that would change its behaviour. */
export function compileOnce(folder, chunks) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const known = new Map();
  const chunkAt = (path) => {
    if (!known.has(path)) known.set(path, analyse(read(path)));
    return known.get(path);
  };
  // A script gets its imports as values and not as live bindings, so it would miss a later assignment.
  const isChanging = ({ from, names }) =>
    from.startsWith("./") && names.some(([name]) => chunkAt(from).changing.has(name));
  const fitting = chunks
    .filter((name) => read(name).length >= LEAST_BYTES)
    .map((name) => ({ name, ...chunkAt(`./${name}`) }))
    .filter(({ imports }) => !imports.some(isChanging));

  for (const chunk of fitting) {
    const script = scriptOf(chunk);
    const digest = createHash("sha256").update(script).digest("hex");
    const name = `script-${digest.slice(0, 8).toUpperCase()}.js`;
    writeFileSync(join(folder, name), script);
    writeFileSync(join(folder, chunk.name), moduleOf(chunk, name));
  }
}

/** A chunk's imports and exports, and the `edits` that remove its module syntax. */
function analyse(code) {
  /** @type {[any[], any[], any[], any[]]} */
  const [imports, exports, edits, assignments] = [[], [], [], []];
  const replace = ({ start, end }, text) => edits.push({ start, end, text });
  const insert = (at, text) => replace({ start: at, end: at }, text);
  const noteAssignment = (node, _, ancestors) => {
    const target = node.left ?? node.argument;
    if (/^(MemberExpression|VariableDeclaration)$/.test(target.type)) return;
    if (!ancestors.some(({ type }) => type.includes("Function"))) return;
    for (const name of code.slice(target.start, target.end).match(/[\w$]+/g) ?? [])
      assignments.push({ name, node });
  };
  ancestor(parse(code, { ecmaVersion: "latest", sourceType: "module" }), {
    ImportDeclaration(node) {
      const names = node.specifiers.map((it) => [importedName(it), it.local.name]);
      imports.push({ from: node.source.value, names });
      replace(node, "");
    },
    ExportNamedDeclaration(/** @type {any} */ node) {
      if (node.declaration || node.source) throw new Error("A chunk's export is not a plain list.");
      exports.push(...node.specifiers.map(({ exported, local }) => [exported.name, local.name]));
      replace(node, "");
    },
    ImportExpression: ({ start }) => replace({ start, end: start + "import".length }, "__import"),
    MetaProperty: (node) => node.meta.name === "import" && replace(node, "__meta"),
    AssignmentExpression: noteAssignment,
    UpdateExpression: noteAssignment,
    ForInStatement: noteAssignment,
    ForOfStatement: noteAssignment,
  });

  const locals = new Set(exports.map(([, local]) => local));
  const changes = assignments.filter(({ name }) => locals.has(name));
  for (const { name, node } of changes) {
    if (node.type.startsWith("For")) throw new Error(`A loop assigns the export ${name}.`);
    insert(node.start, " __changed(");
    insert(node.end, ")");
  }
  const changing = exports.filter(([, local]) => changes.some(({ name }) => name === local));
  return { code, imports, exports, edits, changing: new Set(changing.map(([name]) => name)) };
}

function importedName(specifier) {
  if (specifier.type === "ImportSpecifier") return specifier.imported.name;
  return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
}

function scriptOf({ code, imports, exports, edits }) {
  const taken = imports.flatMap(({ names }, index) =>
    names.map(([name, local]) => `var ${local}=__from[${index}]${name === "*" ? "" : `.${name}`};`),
  );
  const ordered = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const body = [...ordered, { start: code.length, text: "" }].map(
    ({ start, text }, index) => code.slice(ordered[index - 1]?.end, start) + text,
  );
  return [
    '(function(__from,__meta,__import,__publish){"use strict";',
    `function __changed(__value){__publish([${exports.map(([, local]) => local)}]);return __value}`,
    ...taken,
    ...body,
    "\n;__changed()})",
  ].join("");
}

function moduleOf({ imports, exports }, script) {
  const modules = imports.map((_, index) => `m${index}`);
  const values = exports.map((_, index) => `e${index}`);
  const run = `runCompiled(import.meta.dirname+"/${script}")`;
  return [
    ...imports.map(({ from }, index) => `import*as m${index} from${JSON.stringify(from)};`),
    String(runCompiled),
    ...(values.length > 0 ? [`let ${values};`] : []),
    `${run}([${modules}],import.meta,(name,options)=>import(name,options),(all)=>{[${values}]=all});`,
    `export{${exports.map(([name], index) => `e${index} as ${name}`)}};`,
  ].join("\n");
}
