import { join } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Place, TeamTest } from "../domain/team-test.js";
import { type FileKind, loadFile } from "../files/parse-cache.js";
import { listFolder } from "../files/read.js";
import { isSkillFile, isYaml, TESTS_FOLDER } from "../folder/find-files.js";
import {
  type Checked,
  didYouMean,
  error,
  hasErrors,
  inFile,
  type Problem,
  quoted,
  START,
} from "../problems/problem.js";
import type { Team } from "../team/load-team.js";

const TEST: FileKind<Checked<TeamTest>> = {
  name: "test",
  parse: async (text) => (await import("./parse-test.js")).parseTest(text),
};

export const testsFolder = ({ path }: Pick<Team, "path">) => join(path, TESTS_FOLDER);

/** The test files of a folder, by name. There are none if the folder belongs to a persona called `tests`. */
export function testFiles(folder: string): string[] {
  const names = (listFolder(folder).value ?? []).map(({ name }) => name);
  return names.some(isSkillFile) ? [] : names.filter(isYaml).map((name) => join(folder, name));
}

/** `test` is absent if there is an error among the diagnostics. */
export async function loadTest(
  file: string,
  team: Team,
): Promise<{ test?: TeamTest | undefined; diagnostics: Diagnostic[] }> {
  const read = await loadFile(file, TEST, undefined);
  if (!read.value && read.problems.length === 0) {
    const missing = error("no_such_file", START, "There is no such file.", "Correct its path.");
    return { diagnostics: inFile(file, [missing]) };
  }
  const { value: test, problems } = read.value?.parsed ?? { problems: read.problems };
  if (test) problems.push(...unknownNames(test, team));
  return { test: hasErrors(problems) ? undefined : test, diagnostics: inFile(file, problems) };
}

export async function testProblems(team: Team): Promise<Diagnostic[]> {
  const loaded = await Promise.all(
    testFiles(testsFolder(team)).map((file) => loadTest(file, team)),
  );
  return loaded.flatMap(({ diagnostics }) => diagnostics);
}

function unknownNames({ to, moves }: TeamTest, team: Team): Problem[] {
  // A declaration with an error is missing from the team, and that error is the one to read.
  if (hasErrors(team.diagnostics)) return [];
  const known = [
    ...team.personas.map(({ handle }) => handle),
    ...[...team.channels, ...team.unusable].map(({ name }) => name),
  ];
  const named: { name: string; at: Place }[] = [{ name: to.value, at: to.at }, ...moves];
  return named
    .filter(({ name }) => !known.includes(name))
    .map(({ name, at }) => {
      const remedy = `${didYouMean(name, known)}\`nxc list\` shows the team.`;
      return error("no_such_persona", at, `Nobody is called ${quoted(name)}.`, remedy);
    });
}
