import type { Diagnostic } from "@troupe/core";
import { didYouMean, error, type Mention, quoted } from "../problem.js";

/** A place where a persona, a channel or a step names a rule. */
export type SubjectMention = Mention & { file: string };

/** A guard on a rule that does not exist could never be satisfied, so each of these is an error. */
export function unknownSubjects(
  mentions: readonly SubjectMention[],
  subjects: ReadonlySet<string>,
): Diagnostic[] {
  return mentions
    .filter(({ name }) => !subjects.has(name))
    .map((at) => {
      const all = [...subjects];
      const qualified = all.find((subject) => subject.endsWith(`/${at.name}`));
      const hint = qualified ? `Did you mean ${quoted(qualified)}? ` : didYouMean(at.name, all);
      const msg = `No rule has the subject ${quoted(at.name)}.`;
      const remedy = `${hint}Declare it under "skills" in gateway.yaml, or remove it here.`;
      return { ...error("UNKNOWN_SUBJECT", at, msg, remedy), file: at.file };
    });
}
