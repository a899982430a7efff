// Compares what happened with what a test expects.

import { forPeople } from "@troupe/composer";
import { childrenOf, rootOf, type State } from "@troupe/coordinator";
import { count } from "@troupe/core";
import type { Move, PersonMove, Placed, TeamTest } from "@troupe/declarations/tests";
import type { WaitResult } from "@troupe/services/api";
import type { Catalogue, Store } from "@troupe/workspace";
import { describe, excerpt, type Failure } from "./outcomes.js";

export interface Step {
  name: string;
  /** The step's answer, if it sent the work back. */
  objection: string | undefined;
}

export interface Observed {
  ending: WaitResult;
  steps: Step[];
  /** The contents of the files that the test names. Undefined for a missing file. */
  files: Map<string, string | undefined>;
  movesLeft: ReadonlyMap<string, readonly Move[]>;
  personLeft: readonly Placed<PersonMove>[];
}

/** What the root has opened, in order: a channel's steps or members, or a persona's commissions. */
export function stepsOf({ messages }: Store, state: State, catalogue: Catalogue): Step[] {
  const root = rootOf(state);
  const hasSteps = Boolean(catalogue.channel(root.to)?.steps.length);
  return childrenOf(state, root)
    .filter(({ job, member }) => member || !job)
    .map(({ member, to, needsRework, answer }) => ({
      name: hasSteps && member ? member.step : to,
      objection: needsRework && answer ? forPeople(messages.get(answer).body) : undefined,
    }));
}

export const endingOf = ({ outcome, result }: WaitResult) => result ?? outcome;

/** Wrong steps are reported first, since they explain most other failures. */
export function verdictOn({ expect }: TeamTest, seen: Observed): Failure[] {
  return [
    ...wrongSteps(expect.steps, seen.steps, { hasEnded: true }),
    ...wrongEnding(expect, seen.ending),
    ...leftOver(seen),
    ...expect.files.flatMap((file) => wrongFile(file, seen.files.get(file.value[0]))),
  ];
}

/** Of work that was cut short, only the steps so far count. */
export function wrongSteps(
  expected: TeamTest["expect"]["steps"],
  taken: readonly Step[],
  { hasEnded }: { hasEnded: boolean },
): Failure[] {
  if (!expected) return [];
  const steps = taken.map(({ name }) => name);
  const length = hasEnded ? Math.max(steps.length, expected.value.length) : steps.length;
  const index = Array.from({ length }).findIndex((_, n) => steps[n] !== expected.value[n]?.value);
  if (index === -1) return [];
  const [wanted, came] = [expected.value[index], steps[index]];
  const should = wanted ? `Step ${index + 1} should be "${wanted.value}"` : "That should be all";
  const msg = `${should}, but ${came ? `"${came}" came next` : "no more came"}.`;
  const { name, objection } = taken[index - 1] ?? {};
  const why = objection ? ` "${name}" sent the work back:${excerpt(objection)}` : "";
  const remedy = `The steps were: ${steps.join(", ") || "none"}.${why}`;
  return [
    { code: "wrong_steps", at: (wanted ?? expected.value.at(-1) ?? expected).at, msg, remedy },
  ];
}

function wrongEnding({ result, answer, landed }: TeamTest["expect"], ending: WaitResult) {
  const failures: Failure[] = [];
  const said = `The answer was:${excerpt(ending.answer ?? "")}`;
  if (endingOf(ending) !== result.value) {
    const why = ending.cause?.msg ?? ending.reasons.map(({ msg }) => msg).join("\n");
    const msg = `The result is "${endingOf(ending)}", and should be "${result.value}".`;
    const remedy = why ? `The reason was:${excerpt(why)}` : said;
    failures.push({ code: "wrong_result", at: result.at, msg, remedy });
  }
  if (answer && !ending.answer?.includes(answer.value.trim())) {
    const msg = "The answer lacks this text.";
    failures.push({ code: "wrong_answer", at: answer.at, msg, remedy: said });
  }
  if (landed && landed.value !== Boolean(ending.change?.landed)) {
    const msg = landed.value ? "Nothing has landed." : "The change has landed, and should not.";
    failures.push({ code: "wrong_landing", at: landed.at, msg, remedy: said });
  }
  return failures;
}

function leftOver({ movesLeft, personLeft }: Observed): Failure[] {
  const failure = (who: string, what: string, moves: readonly Pick<Move, "at">[]) =>
    moves.slice(0, 1).map(({ at }) => ({
      code: "move_left_over",
      at,
      msg: `${who} never came to ${what}, and has ${count(moves.length, "move")} left.`,
      remedy: "Remove what is left, or see why the work did not come this way.",
    }));
  return [
    ...[...movesLeft].flatMap(([name, moves]) =>
      moves[0] ? failure(name, describe(moves[0].action), moves) : [],
    ),
    ...failure("The person", "this", personLeft),
  ];
}

function wrongFile(
  { value: [path, wanted], at }: TeamTest["expect"]["files"][number],
  text: string | undefined,
): Failure[] {
  const failure = (problem: string, remedy = `It holds:${excerpt(text ?? "")}`) => [
    { code: "wrong_file", at, msg: `${path} ${problem}.`, remedy },
  ];
  if (text === undefined) {
    const remedy = "Of a worktree, only what has been committed counts, and so no ignored file.";
    return wanted === false ? [] : failure("is not there", remedy);
  }
  if (typeof wanted === "boolean") return wanted ? [] : failure("is there, and should not be");
  if (typeof wanted === "string") return isSame(text, wanted) ? [] : failure("has another text");
  return plain(text).includes(plain(wanted.contains)) ? [] : failure("lacks this text");
}

/** Neither the kind of line ends nor those at the end count, since YAML makes both hard to see. */
const plain = (text: string) => text.replaceAll("\r\n", "\n").trimEnd();

export const isSame = (a: string, b: string) => plain(a) === plain(b);
