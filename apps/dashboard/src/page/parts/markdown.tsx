import { escapeControls } from "@troupe/core";
import { decodeHTMLStrict } from "entities/decode";
import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import { type ComponentChildren, h, isValidElement } from "preact";
import { useMemo, useState } from "preact/hooks";

/** Crafted text can make the lexer quadratic, or nest without end. Text beyond these limits is shown plain. */
const LONGEST = 30_000;
const DEEPEST = 24;
const SAFE_SCHEMES = ["http:", "https:", "mailto:"];

/**
 * Tokens become elements and never HTML, so no text can run or load anything. Messages are full of
 * paths, globs and code, so a sign is taken for markup only where it can hardly be anything else.
 */
export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => formatted(text), [text]);
  const differs = useMemo(() => content && textOf(content).trim() !== text.trim(), [content, text]);
  const [isRaw, setRaw] = useState(false);
  return (
    <div class="markdown">
      {differs && (
        <button
          type="button"
          class="raw"
          aria-label="Raw text"
          aria-pressed={isRaw}
          onClick={() => setRaw(!isRaw)}
        />
      )}
      {content && !isRaw ? content : plain(text)}
    </div>
  );
}

const plain = (text: string) => <p dir="auto">{escapeControls(text)}</p>;

/** Undefined if the text must be shown plain, as when formatting would lose any of its words. */
export function formatted(text: string): ComponentChildren {
  if (text.length > LONGEST) return undefined;
  try {
    const content = elements(lexer().lex(text), 0);
    return showsEveryWord(textOf(content), text) ? content : undefined;
  } catch {
    return undefined;
  }
}

function lexer(): Lexer {
  // Link definitions are turned off: they are not rendered, and `[BLOCKER]: src/auth.ts:42` would parse as one.
  const tokenizer = Object.assign(new Tokenizer(), { def: () => undefined });
  return new Lexer({ gfm: true, breaks: true, tokenizer });
}

/** The text that a reader sees. */
export function textOf(content: ComponentChildren): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).join("");
  if (!isValidElement(content)) return "";
  return content.type === "br" ? "\n" : textOf(content.props.children);
}

function showsEveryWord(shown: string, text: string): boolean {
  let at = 0;
  const words =
    text
      .replace(ENTITY, " ")
      .replace(/\[x\]/gi, " ")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => {
    const found = shown.indexOf(word, at);
    at = found + word.length;
    return found >= 0;
  });
}

const ENTITY = /&#?\w+;/g;

/** Decodes HTML entities. An entity for an invisible character stays as it was written. */
const withEntities = (text: string) =>
  text.replace(ENTITY, (entity) => {
    const meant = decodeHTMLStrict(entity);
    return /[\p{C}\p{Z}\ufffd]/u.test(meant) ? entity : meant;
  });

type Draw = (tokens: Token[]) => ComponentChildren;

function elements(tokens: Token[], depth: number): ComponentChildren {
  if (depth > DEEPEST) return escapeControls(tokens.map(({ raw }) => raw).join(""));
  const draw: Draw = (inner) => elements(inner, depth + 1);
  // An element takes its direction from its text, but not from that of a child which has its own.
  const block = { dir: depth === 0 ? "auto" : undefined };
  return (tokens as MarkedToken[]).map((token, at) => {
    if (token.type !== "strong" && token.type !== "em" && token.type !== "del")
      return element(token, draw, block);
    const sign = token.raw.slice(0, token.type === "em" || /^~[^~]/.test(token.raw) ? 1 : 2);
    const isMeant = isEmphasis(
      tokens[at - 1]?.raw ?? "",
      sign,
      token.text,
      tokens[at + 1]?.raw ?? "",
    );
    return isMeant ? h(token.type, null, draw(token.tokens)) : [sign, draw(token.tokens), sign];
  });
}

/** Not in `__init__`, `5~10 or 20~30`, `2*3*4`, or between two globs. */
function isEmphasis(before: string, sign: string, text: string, after: string): boolean {
  return (
    ["*", "**", "~~"].includes(sign) &&
    !/[\w/.\\*~=$-]/.test(before.slice(-1)) &&
    !/^[/.,;)'"]|[/\\]$/.test(text) &&
    !/^([\w/*~]|\.\w)/.test(after)
  );
}

function element(
  token: Exclude<MarkedToken, Tokens.Strong | Tokens.Em | Tokens.Del>,
  draw: Draw,
  block: object,
): ComponentChildren {
  switch (token.type) {
    case "text":
      return token.tokens ? draw(token.tokens) : escapeControls(withEntities(token.raw));
    // The backslash may be part of a path or a pattern.
    case "escape":
    case "def":
      return token.raw;
    case "html":
      return token.block
        ? h("p", block, escapeControls(token.raw.trimEnd()))
        : escapeControls(token.raw);
    case "paragraph": {
      // The lexer drops the indentation of later lines, which may be code without a fence.
      const isIndented = /\n[ \t]/.test(token.raw);
      return h(
        "p",
        block,
        draw(isIndented ? lexer().inlineTokens(token.raw.trim()) : token.tokens),
      );
    }
    case "heading":
      // The page's own headings are the first two levels.
      return h(`h${Math.min(token.depth + 2, 6)}`, block, draw(token.tokens));
    case "blockquote":
      return h("blockquote", block, draw(token.tokens));
    case "br":
      return [token.raw.trim(), h("br", null), token.raw.split("\n")[1]];
    case "hr":
      return <hr />;
    case "codespan":
      return <code dir="ltr">{escapeControls(token.text)}</code>;
    case "code":
      return [
        token.lang && <p class="language">{escapeControls(token.lang)}</p>,
        h("pre", { dir: "ltr" }, escapeControls(token.text)),
      ];
    case "list":
      return h(token.ordered ? "ol" : "ul", null, draw(token.items));
    case "list_item":
      // As it was written: numbers may skip, and a plus and a minus may be a diff's.
      return (
        <li dir="auto">
          <span class="marker">{/\d+[.)]|[-+*]/.exec(token.raw)?.[0].replace("*", "•")}</span>
          <div>{draw(token.tokens)}</div>
        </li>
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "link":
    case "image":
      return link(token, draw);
    case "table":
      return table(token, draw, block);
    case "space":
      return null;
  }
}

/** A link is shown with its address. A relative link, or one with an unsafe scheme, is shown as its source text. */
function link(token: Tokens.Link | Tokens.Image, draw: Draw): ComponentChildren {
  const isBare = token.type === "link" && token.autolink;
  const target = isBare ? token.href : decodeHTMLStrict(token.href);
  const url = URL.canParse(target) ? new URL(target) : undefined;
  if (!url || !SAFE_SCHEMES.includes(url.protocol)) return escapeControls(token.raw);
  const anchor = (label: ComponentChildren) => (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
  if (isBare) return anchor(escapeControls(token.text));
  const address = token.title ? `${token.href} "${token.title}"` : token.href;
  return [
    anchor(token.type === "image" ? `[image: ${escapeControls(token.text)}]` : draw(token.tokens)),
    " ",
    h("span", { class: "address", dir: "ltr" }, `(${escapeControls(address)})`),
  ];
}

/** A cell ends at a bar that is neither escaped nor inside code. */
const CELL = /((?:\\.|(`+)(?!`).*?(?<!`)\2(?!`)|`+|[^|])*)(?:\||$)/gs;

/** The lexer ends a cell inside code, and drops the cells that the header has no column for. */
function table({ raw, align }: Tokens.Table, draw: Draw, block: object): ComponentChildren {
  const [header = "", _rule, ...rows] = raw.trim().split("\n");
  const row = (line: string, tag: string) => {
    const cells = [...line.trim().replace(/^\|/, "").matchAll(CELL)].filter(([whole]) => whole);
    return (
      <tr>
        {cells.map(([, cell = ""], at) =>
          h(
            tag,
            { class: align[at] },
            draw(lexer().inlineTokens(cell.trim().replaceAll("\\|", "|"))),
          ),
        )}
      </tr>
    );
  };
  return (
    <table {...block}>
      <thead>{row(header, "th")}</thead>
      <tbody>{rows.map((line) => row(line, "td"))}</tbody>
    </table>
  );
}
