import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../checkout/paths.mjs";
import { PAGES, parsePage, readPage } from "./page.mjs";

function brokenLinks(page: string, { links } = readPage(page)): string[] {
  return links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [file, anchor] = decodeURI(link).split("#");
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor !== undefined && !readPage(target).anchors.includes(anchor);
  });
}

test.each(["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...PAGES])(
  "every link of %s leads somewhere",
  (page) => {
    expect(brokenLinks(page)).toEqual([]);
  },
);

test("a missing file, picture or heading is found", () => {
  const page = parsePage("[a](no.md) ![b](no.png) [c](#no) [d](#limits) [e](LICENSE) `[f](no)`");
  expect(brokenLinks("README.md", page)).toEqual(["no.md", "no.png", "#no"]);
});

test("the README's table has every page", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const { links } = parsePage(readme.match(/^\|.*/gm)?.join("\n") ?? "");
  expect(PAGES.filter((page) => !links.includes(page))).toEqual([]);
});
