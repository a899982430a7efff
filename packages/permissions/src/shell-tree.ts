import { type Command, forEachChild, type ParsedScript, type SyntaxNode } from "unbash";

/**
 * Every node under `root`, parents first and in the order written, through substitutions and
 * here-documents. A node for which `skip` holds is left out with everything below it.
 */
export function* walk(
  root: SyntaxNode,
  skip: (node: SyntaxNode, parent: SyntaxNode) => boolean = () => false,
): Generator<SyntaxNode> {
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    yield node;
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    for (const child of children.reverse()) if (!skip(child, node)) pending.push(child);
  }
}

/** The script's command, when it is one simple command run in the foreground and nothing else. */
export function onlyCommand(script: ParsedScript | undefined): Command | undefined {
  if (script === undefined || script.errors?.length || script.commands.length > 1) return undefined;
  const [statement] = script.commands;
  if (statement?.command.type !== "Command" || statement.background) return undefined;
  return statement.command;
}
