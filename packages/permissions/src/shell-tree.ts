import {
  type Command,
  forEachChild,
  type HereDoc,
  type ParsedScript,
  type SyntaxNode,
  type Word,
} from "unbash";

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

const PLAIN_DELIMITER = /^(?:'[^'\n]+'|"[^"\\$`\n]+"|\\?[\w.-]+)$/;

/**
 * Why the tree cannot be trusted at this node to say what bash will do. The parser recovers from
 * bad input and each nested script keeps its own errors, so ask this of every node.
 */
export function syntaxProblem(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case "Script":
      return node.errors?.[0]?.message;
    case "HereDoc":
      if (node.closing === undefined) return "a here-document is not closed";
      return hereDocumentProblem(node);
    case "Word":
      return splitsExpansion(node) ? "a line continuation follows a $" : undefined;
    // With extended globs off, as they are by default, bash runs `!(x)` as a subshell.
    case "ExtendedGlob":
      return `extended globs such as ${node.text} are not enabled`;
    default:
      return undefined;
  }
}

export function hereDocumentProblem({ delimiter, body }: HereDoc): string | undefined {
  if (delimiter === undefined || !PLAIN_DELIMITER.test(delimiter.text)) {
    return "a here-document's delimiter is not a plain word";
  }
  // Bash joins such lines before it looks for the delimiter or for substitutions.
  if (!delimiter.quoted && body.text.includes("\\\n")) {
    return "a line of an unquoted here-document ends in a backslash";
  }
  return undefined;
}

/** Bash joins the lines first, and may then find an expansion where the parser saw text. */
function splitsExpansion(word: Word): boolean {
  return (word.parts ?? [word]).some(
    (part) => part.type !== "SingleQuoted" && part.text.includes("$\\\n"),
  );
}

/** The script's command, when it is one simple command run in the foreground and nothing else. */
export function onlyCommand(script: ParsedScript | undefined): Command | undefined {
  if (script === undefined || script.errors?.length || script.commands.length > 1) return undefined;
  const [statement] = script.commands;
  if (statement?.command.type !== "Command" || statement.background) return undefined;
  return statement.command;
}
