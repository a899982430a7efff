import { testOf } from "./project.mjs";

const write = (file, text) => `cat > ${file} <<'EOF'\n${text}EOF`;

const split = (share) =>
  write(
    "split.js",
    `export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, place) => ${share});
}
`,
  );

const added = (name, code, call, expected) => [
  write(`${name}.js`, `export const ${name} = ${code};\n`),
  write(`${name}.test.js`, testOf(name, call, expected)),
  `echo 'export { ${name} } from "./${name}.js";' >> index.js`,
];

/** For each item, what its plan and its summary say, and the coder's first try. */
const ITEMS = [
  {
    title: "Share out the odd cents",
    gist: "The first shares carry one odd cent each.",
    // One share too many gets a cent, so its own test is red.
    build: [
      split("share + (place <= cents % people ? 1 : 0)"),
      write("odd-cents.test.js", testOf("split", "1000, 3", "[334, 333, 333]")),
    ],
  },
  {
    title: "Add a tip",
    gist: "tip() adds a percentage, and rounds to whole cents.",
    build: added(
      "tip",
      "(cents, percent) => Math.round(cents * (1 + percent / 100))",
      "1000, 15",
      "1150",
    ),
  },
  {
    title: "Format an amount",
    gist: "format() writes cents with two decimals.",
    build: added("format", "(cents) => (cents / 100).toFixed(2)", "1250", '"12.50"'),
  },
];

/** What the coder runs next. It makes a fix only if it has been shown the failing test or the conflict. */
function coding(item, seen) {
  if (seen.includes("AssertionError")) return split("share + (place < cents % people ? 1 : 0)");
  if (seen.includes("conflicts in these files"))
    return "grep '^export' index.js > merged && mv merged index.js";
  return item.build.join("\n");
}

/** What the scripted model says to the starter team. */
export function demoScript({ callTool, say }) {
  const bash = (command) => callTool("Bash", { command });
  const reply = (body) => bash(`nxc reply - <<'EOF'\n${body}\nEOF`);

  // No plan is given until every item has its worktree, so the conflict arises on any machine.
  const begun = new Set();
  let release = () => {};
  const allBegun = new Promise((resolve) => {
    release = () => resolve(undefined);
  });

  return async ({ body, system, tools, step, lastText }) => {
    const opening = JSON.stringify(body.messages[0]);
    const item = ITEMS.find(({ title, gist }) => opening.includes(title) || opening.includes(gist));
    if (!item) return undefined;
    if (!tools.includes("Bash")) return say(item.gist);
    if (tools.includes("Edit"))
      return step % 2 === 0 ? bash(coding(item, lastText)) : reply("Built.");
    if (!system.includes("Read before you plan")) return reply("Approved.");
    if (begun.add(item).size === ITEMS.length) release();
    await allBegun;
    return reply(item.gist);
  };
}
