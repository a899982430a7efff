/// <reference path="./turndown-plugin-gfm.d.ts" />
import { runInNewContext } from "node:vm";
import { tables } from "@joplin/turndown-plugin-gfm";
import { toolTexts } from "@troupe/composer";
import sniffEncoding from "html-encoding-sniffer";
import Turndown from "turndown";
import { decode } from "whatwg-encoding";
import { ToolFailure } from "./tool.js";
import type { Page } from "./web-download.js";

/** The time limit for converting a page, which blocks the host. */
const CONVERSION_MS = 5000;
const UNSEEN = ["title", "script", "style", "noscript", "template", "svg", "iframe"];

/** HTML becomes Markdown, and any other text stays as it is. */
export function textOf({ url, contentType, bytes }: Page): string {
  const [, label] = /charset="?([\w-]+)/i.exec(contentType) ?? [];
  const isHtml = /html/i.test(contentType);
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: label,
    defaultEncoding: "UTF-8",
  });
  const text = decode(bytes, encoding);
  if (text.slice(0, 8192).includes("\0"))
    throw new ToolFailure(toolTexts.webFetch.binary(contentType));
  if (!isHtml) return text;
  try {
    const convert = () => converterFor(url).turndown(text);
    return runInNewContext("convert()", { convert }, { timeout: CONVERSION_MS });
  } catch {
    throw new ToolFailure(toolTexts.webFetch.tooComplex);
  }
}

interface Element {
  nodeName: string;
  getAttribute(name: string): string | null;
}

function converterFor(base: URL): Turndown {
  const converter = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced" });
  // No Markdown escapes: the model should read the page's exact text, and masking must recognise secrets in it.
  converter.escape = (text) => text;
  const linked = (node: Element, attribute: string) => {
    const written = node.getAttribute(attribute) ?? "#";
    const url = URL.canParse(written, base.href) ? new URL(written, base).href : "";
    return url.startsWith("http") && !written.startsWith("#") ? url : undefined;
  };
  return converter
    .use(tables)
    .remove((node: Element) => UNSEEN.includes(node.nodeName.toLowerCase()))
    .addRule("link", {
      filter: "a",
      replacement(text, node: Element) {
        const url = linked(node, "href");
        return url && text.trim() ? `[${text.trim()}](${url})` : text;
      },
    })
    .addRule("image", {
      filter: "img",
      replacement(_, node: Element) {
        const [url, text] = [linked(node, "src"), node.getAttribute("alt") ?? ""];
        return url ? `![${text}](${url})` : text;
      },
    });
}
