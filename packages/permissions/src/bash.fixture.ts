import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";

/** `show` records its arguments and input; `mark` records that it ran. Nothing else is on PATH. */
const DRIVER = String.raw`
cat() { local text; IFS= read -r -d '' text; printf %s "$text"; }
show() { { printf '%s\0' show "$@"; cat; } >>"$out"; }
mark() { : >"$out.mark"; }
PATH=/nowhere
count=0
while IFS= read -r -d '' line; do
  out="$HOME/$count"
  count=$((count + 1))
  (cd "$HOME" && eval "$line"; wait) </dev/null >/dev/null 2>&1
done <"$HOME/lines"
exit 0
`;

/** Runs every line in one real bash, in a temporary folder, and says what each did. */
export function runInBash(lines) {
  const home = mkdtempSync(join(tmpdir(), "troupe-bash-"));
  try {
    writeFileSync(join(home, "lines"), lines.map((line) => `${line}\0`).join(""));
    const env = { HOME: home, PATH: process.env.PATH };
    const run = spawnSync("bash", ["--norc", "-c", DRIVER], { cwd: home, env, stdio: "ignore" });
    if (run.status !== 0) throw run.error ?? new Error(`bash ended with ${run.status}`);
    const files = new Set(readdirSync(home));
    return lines.map((_, index) => {
      const shown = files.has(`${index}`) ? readFileSync(join(home, `${index}`), "utf8") : "";
      const words = shown.split("\0");
      return { stdin: words.pop(), words, marked: files.has(`${index}.mark`) };
    });
  } finally {
    rmSync(home, { recursive: true });
  }
}

const PIECES = [
  ..."aab  \t\n\r\\\\'\"$`!#~=:,*?[]{}()&;|-é😀",
  ...["EOF", "EOF)", "\nEOF", "\\\n", "\\n", "$a", "a=", "..", "$[1]", "{1..2}", "{a,b}"],
  ...["$(mark)", "`mark`", "(mark)", ";mark ", "\nmark\n", "${a:-", " <<EOF", "$'", "$\\\n"],
];
const text = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 5 })
  .map((pieces) => pieces.join(""));

const hereDocument = fc
  .tuple(
    fc.constantFrom("<<", "<<-", "<< "),
    fc.constantFrom("'EOF'", "'EOF'", '"EOF"', "\\EOF", "EOF", "EOF"),
    fc.array(text, { maxLength: 3 }),
    fc.constantFrom("EOF", "EOF", "\tEOF"),
  )
  .map(([operator, delimiter, lines, end]) => ({
    head: operator + delimiter,
    body: ["", ...lines, end].join("\n"),
  }));

const part = fc.oneof(
  text,
  text.map((inner) => `'${inner}'`),
  text.map((inner) => `"${inner}"`),
  text.map((inner) => `$'${inner}'`),
  fc
    .tuple(hereDocument, fc.constantFrom("\n", "\n  ", ""))
    .map(([{ head, body }, gap]) => `"$(cat ${head}${body}${gap})"`),
);
const word = fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => parts.join(""));

const ending = fc.oneof(
  fc.constantFrom("", " 2>&1", "\n"),
  word.map((input) => ` <<< ${input}`),
  fc
    .tuple(hereDocument, fc.constantFrom("", " 2>&1"))
    .map(([{ head, body }, merge]) => ` ${head}${merge}${body}`),
);

/** Lines that start with `show` and go on with awkward quoting, not all of it well-formed. */
export function awkwardLines(seed, numRuns) {
  const line = fc
    .tuple(fc.array(word, { maxLength: 2 }), ending)
    .map(([words, end]) => ["show", ...words].join(" ") + end);
  return [...new Set(fc.sample(line, { seed, numRuns }))];
}
