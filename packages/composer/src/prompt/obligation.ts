import type { Profile } from "@troupe/declarations";
import { lines, paragraphs, under } from "../text/format.js";
import { type Menu, menuSection } from "./menu.js";
import { abilitiesOf } from "./persona.js";

/** What is asked of a reply beyond its words. */
export interface ReplyTerms {
  /** Its step can send work back for rework. */
  mayRework?: boolean;
  /** It answers a job of `nxc run`, and so says whether that has failed. */
  contract?: { schema?: string | undefined } | undefined;
}

/** How to reply. Every other layer can be switched off, so this must be enough on its own. */
export function obligationFor(persona: Profile, thread: string, terms: ReplyTerms = {}): string {
  const can = abilitiesOf(persona);
  const how = can.tools.includes("Bash")
    ? "with the Bash tool, as the only command of the call"
    : "by running this in a shell";
  return paragraphs(
    `Obligation: thread ${thread} needs your reply before this turn ends. Send it ${how}, and keep the quotes on 'EOF'.`,
    replyCommands(thread, terms),
    "`--thread` may be left out while this is your only open conversation.",
    can.runs("nxc send") &&
      "While work that you commissioned is outstanding, end the turn without replying. You are woken when all of it is answered, or somebody needs you.",
  );
}

/** If the reply is a verdict, each command is shown together with the verdict that it gives. */
export function replyCommands(thread: string, terms: ReplyTerms): string {
  const schema = terms.contract?.schema;
  return paragraphs(
    choicesOf(thread, terms),
    schema &&
      `A program reads your reply. Unless you escalate, it must be JSON alone, and fit this JSON Schema: ${schema}`,
  );
}

function choicesOf(thread: string, { mayRework, contract }: ReplyTerms): string {
  const command = (flag: string, body: string) =>
    lines(`nxc reply --thread ${thread}${flag} - <<'EOF'`, `<${body}>`, "EOF");
  const escalate =
    "If you need help or a decision, add `--escalate`: the answer continues this session.";
  if (contract && !mayRework) {
    return paragraphs(
      "Your reply decides whether this job passes, and the flag alone decides it, whatever your words say. If what you were to check is not good enough, or you could not do the work, fail the job:",
      command(" --needs-rework", "what is wrong"),
      "To let it pass, and only then, give no flag:",
      command("", "your reply"),
      "Nobody is there to answer a question, so `--escalate` fails the job too.",
    );
  }
  if (!mayRework)
    return paragraphs(command("", "your reply"), `That says that you are finished. ${escalate}`);
  return paragraphs(
    "Your reply is a verdict, and the flag alone decides it, whatever your words say. To send the work back:",
    command(" --needs-rework", "all that must change: the next pass is told nothing else"),
    "To approve the work, and only then, give no flag:",
    command("", "why it passes"),
    "If you need help or a decision, give `--escalate` as the flag: the answer continues this session.",
  );
}

/** The tasks and rules that apply to a session in one thread. */
interface Terms extends ReplyTerms {
  tasks: readonly string[];
  menu?: Menu;
}

/** For a session that a round continues in a new thread. Its system prompt cannot change. */
export function assignment(persona: Profile, thread: string, terms: Terms): string {
  return paragraphs(
    "You now serve a new thread. What follows replaces your earlier obligation, and any earlier step's task.",
    termsText(persona, thread, terms),
  );
}

/** For a compacted session, whose system prompt may speak of a thread that it has since left. */
export function currentTerms(persona: Profile, thread: string, terms: Terms): string {
  return paragraphs(
    "What follows holds now, in the place of any other obligation or step's task.",
    termsText(persona, thread, terms),
  );
}

function termsText(persona: Profile, thread: string, { tasks, menu, ...terms }: Terms): string {
  return paragraphs(
    menu && menuSection(menu.entries, menu),
    stepTask(tasks),
    obligationFor(persona, thread, terms),
  );
}

export function stepTask(tasks: readonly string[]): string | undefined {
  const scope = "This adds to your role. It does not replace the role or switch any of it off.";
  return tasks.length > 0
    ? under("Your task at this step", paragraphs(scope, ...tasks))
    : undefined;
}
