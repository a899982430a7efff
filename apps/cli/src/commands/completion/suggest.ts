import { type Suggestions, suggest } from "../../completion/suggest.js";
import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Suggest extends TroupeCommand {
  static override summary = "List what may complete a command line. The scripts call this.";
  static override description =
    "The words follow --, and the last is the one to complete. The first line of the output is `values` or `files`. Each further line is a value, a tab and a description. It starts no work.";
  static override examples = ['nxs completion suggest -- nxc send --to ""'];

  async run(): Promise<Report> {
    const line = this.argv.slice(this.argv.indexOf("--") + 1);
    const suggestions = await suggest(line, () => this.workspace({ passive: true }));
    return { json: suggestions, text: render(suggestions) };
  }
}

/** A value that does not fit on one line of the list is left out, and a description is cut to fit. */
function render({ kind, choices }: Suggestions): string {
  const rows = choices
    .filter(({ value }) => !/\p{Cc}/u.test(value))
    .map(({ value, about }) => `${value}\t${(about ?? "").replace(/\s+/g, " ").slice(0, 80)}`);
  return [kind, ...rows].join("\n");
}
