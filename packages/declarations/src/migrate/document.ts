import { Document, isNode, type Node, visit } from "yaml";
import type { z } from "zod";
import { checkYaml } from "../yaml/check.js";
import { parseYaml } from "../yaml/parse.js";
import type { YamlSource } from "../yaml/source.js";

/** A text that is known to load, as nodes that can be moved: no alias ties one to another. */
export function movableDocument(text: string, schema: z.ZodType): Document {
  const source = parseYaml(text).value as YamlSource;
  // Checking turns a bare `007` into the text that it stands for, so it is not written as `7`.
  checkYaml(source, schema);
  const { document } = source;
  visit(document, {
    Alias(_, alias) {
      const copy = (alias.resolve(document) as Node).clone() as Node;
      const { comment, commentBefore } = alias;
      return Object.assign(copy, { anchor: undefined, comment, commentBefore });
    },
  });
  visit(document, (_, node) => {
    if (isNode(node)) node.anchor = undefined;
  });
  return document;
}

export function yamlOf(contents: Node, commentBefore?: string | null): string {
  const document = Object.assign(new Document(), { contents, commentBefore });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^\n+/, "");
}
