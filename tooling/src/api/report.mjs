import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true });

/**
 * What a declaration file exports, and every type of its own folder that those refer to, by name and
 * without comments. So only a change that a user's compiler can see changes the text.
 */
export function reportOf(entry) {
  const program = ts.createProgram([entry], {
    module: ts.ModuleKind.NodeNext,
    noLib: true,
    types: [],
  });
  const checker = program.getTypeChecker();
  const resolve = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const source = program.getSourceFile(entry);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${entry} is missing, or exports nothing.`);
  const exports = checker.getExportsOfModule(module);
  const exportedAs = new Map(exports.map((symbol) => [resolve(symbol), symbol.name]));

  const reached = new Set(exportedAs.keys());
  const follow = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && statementsOf(resolve(symbol)).length > 0) reached.add(resolve(symbol));
    ts.forEachChild(node, follow);
  };
  for (const symbol of reached) statementsOf(symbol).forEach(follow);

  const nameOf = (symbol) => exportedAs.get(symbol) ?? symbol.name;
  return [...reached]
    .sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))
    .map((symbol) => {
      const label = exportedAs.has(symbol) ? `export ${nameOf(symbol)}` : "not exported";
      return `// ${label}\n${statementsOf(symbol).map(print).join("\n")}\n`;
    })
    .join("\n");
}

/** The top-level statements that declare a symbol. A member or a parameter has none. */
function statementsOf({ declarations = [] }) {
  return declarations
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter((node) => node.parent && ts.isSourceFile(node.parent));
}

const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
