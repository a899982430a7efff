import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Content {
  type: string;
  body: string | Buffer;
}

const BUILT = { "page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml" };

/** For a link without the right token. It loads nothing, and tells nothing of the workspace. */
export const OLD_LINK: Content = {
  type: "text/html",
  body: `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This link is out of date · Troupe</title>
<h1>This link is out of date</h1>
<p>Each start of <code>nxs ui</code> prints a new link. Open the whole of the one that it printed last.</p>
<p>What you typed and did not send is waiting there.</p>
</html>
`,
};

/** The page's files by path. They are read once, so no request ever names a file on disk. */
export function pageFiles(folder: string, token: string): Map<string, Content> {
  const built = Object.entries(BUILT).map(([name, type]): [string, Content] => [
    `/${name}`,
    { type, body: readFileSync(join(folder, name)) },
  ]);
  const query = new URLSearchParams({ token });
  const body = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Troupe</title>
<link rel="icon" href="/icon.svg?${query}">
<link rel="stylesheet" href="/page.css?${query}">
<script type="module" src="/page.js?${query}"></script>
<body></body>
</html>
`;
  return new Map([["/", { type: "text/html", body }], ...built]);
}
