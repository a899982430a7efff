import {
  type Contribution,
  delimiterOf,
  framedAll,
  hasWords,
  overrideOf,
} from "./contributions.js";
import { quoted } from "./framing.js";
import { paragraphs } from "./prose.js";
import { asTask, dataNotice, type Said, soleComposed } from "./said.js";

interface Briefing {
  channel: string;
  earlier: { requests: Said[]; answers: Contribution[] };
  requests: Said[];
  answers: Contribution[];
  rework?: { pass: number; max: number; notice: string | undefined; findings: Contribution[] };
  override?: { words: Said; verdict: Contribution[] };
}

const REWORK_NOTICE =
  "The work was sent back. This is pass {pass} of at most {max}. Deal with every finding below.";

/** What a round asks of a member. */
export function briefing({ channel, earlier, requests, answers, rework, override }: Briefing) {
  const data = [earlier.answers, answers, rework?.findings ?? [], override?.verdict ?? []].flat();
  const spoken = [...earlier.requests, ...requests, ...(override ? [override.words] : [])];
  const handedDown = data.length === 0 && soleComposed(spoken);
  if (handedDown) return handedDown;
  const delimiter = delimiterOf(data, spoken);
  const shown = (heading: string, items: Contribution[]) =>
    items.length > 0 &&
    paragraphs(heading, hasWords(items) && dataNotice(delimiter), ...framedAll(delimiter, items));
  return paragraphs(
    `The channel ${quoted(channel)} calls on you.`,
    asTask(delimiter, earlier.requests, "Asked for earlier in this thread"),
    shown("The last round ended with this.", earlier.answers),
    asTask(delimiter, requests, "Your task"),
    shown("You are given this to work from.", answers),
    rework && shown(reworkNotice(rework), rework.findings),
    override && overrideOf(delimiter, override.words),
    override && shown("This is the verdict that was overruled.", override.verdict),
    data.length + spoken.length === 0 && "This step is given no input. Do what your role says.",
  );
}

function reworkNotice({ notice = REWORK_NOTICE, pass, max }: NonNullable<Briefing["rework"]>) {
  return notice.replaceAll("{pass}", `${pass}`).replaceAll("{max}", `${max}`);
}
