import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence of every third-party package that one of these source files belongs to. */
export function thirdPartyNotices(sources) {
  const folders = new Set(sources.flatMap((source) => source.match(PACKAGE_FOLDER) ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  const heading = "Troupe's bundle contains code from these packages, under their own licences.";
  return `${[heading, ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => read(entry.name));
  if (!license && texts.length === 0) {
    throw new Error(`${name} states no licence, so it cannot be bundled. Replace it.`);
  }
  const credit = `By ${author?.name ?? author ?? "its authors"}. The package has no licence file.`;
  const title = `${name} ${version}${license ? ` (${license})` : ""}`;
  return [title, ...(texts.length > 0 ? texts : [credit])].join("\n\n");
}
