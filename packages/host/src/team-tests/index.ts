import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Diagnostic, TroupeError } from "@troupe/core";
import { loadTest, type TeamTest, testFiles, testsFolder } from "@troupe/declarations/tests";
import { formatTest } from "@troupe/declarations/tests/format";
import { inNewFolder } from "@troupe/exec/sandbox";
import type { RecordTestRequest, TestRequest, TestResult, TestRun } from "@troupe/services/api";
import {
  type Caller,
  catalogueOfState,
  checkPerson,
  findThread,
  type OpenWorkspace,
  secretsOf,
  stateFiles,
  validTeam,
  withRules,
} from "@troupe/workspace";
import type { Failure } from "./outcomes.js";
import { mapTexts } from "./placeholders.js";
import { confirmed, lenient, recordingOf } from "./record.js";
import { runTest, type Subject, type Wiring } from "./run-test.js";

export type Tester = OpenWorkspace & { caller: Caller; cwd: string; wiring: Wiring };

export async function test(tester: Tester, request: TestRequest = {}): Promise<TestRun> {
  const { files: named = [], onResult, signal } = request;
  const subject = await subjectOf(tester);
  const { team } = subject;
  const paths = named.map((it) => resolve(tester.cwd, it));
  const files =
    paths.length > 0
      ? paths.flatMap((path) => (isFolder(path) ? testFiles(path) : path))
      : testFiles(testsFolder(team));
  if (files.length === 0) {
    const msg = `There is no test in ${paths.join(", ") || testsFolder(team)}. \`nxs test --record THREAD\` writes one, and \`nxc guide testing\` has the format.`;
    throw new TroupeError("not_found", "no_tests", msg);
  }
  const tests: TestResult[] = [];
  for (const file of files) {
    signal?.throwIfAborted();
    const result = await resultOf(tester, subject, file, signal);
    tests.push(result);
    onResult?.(result);
  }
  return { passed: tests.every(({ passed }) => passed), tests };
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

export async function recordTest(tester: Tester, request: RecordTestRequest): Promise<TestResult> {
  const { storage, cwd } = tester;
  const { signal } = request;
  const subject = await subjectOf(tester);
  const { state } = findThread(storage, request.thread);
  const listed = [catalogueOfState(storage.store, state), subject.team].flatMap(
    ({ settings }) => settings.secrets ?? [],
  );
  // A transcript is masked already, but not a file, nor a value that became a secret later.
  const { mask } = secretsOf(tester, { secrets: listed });
  const recording = mapTexts(await recordingOf(tester, state), mask);
  const file = request.file
    ? resolve(cwd, request.file)
    : freeName(testsFolder(subject.team), recording.request);
  if (existsSync(file)) {
    const msg = `${file} is there already. Name another file, or delete it.`;
    throw new TroupeError("conflict", "file_exists", msg);
  }

  const fields = await inNewFolder(async (folder) => {
    const draft = join(folder, "recording.yaml");
    writeFileSync(draft, formatTest(lenient(recording)));
    const { test } = await loadTest(draft, subject.team);
    return test
      ? confirmed(recording, test, await runTest(subject, test, folder, signal))
      : recording;
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, formatTest(fields), { flag: "wx" });
  return resultOf(tester, subject, file, signal);
}

/** Reading the team leaves no cache in the workspace. */
function subjectOf({ caller, declarations, wiring }: Tester): Promise<Subject> {
  checkPerson(caller, "test the team");
  return inNewFolder(async (folder) => {
    const uncached = { ...declarations, cache: stateFiles(folder, {}) };
    const team = await validTeam(uncached);
    // No server is started. The script stands in for their tools.
    const settings = { ...team.settings, mcpServers: {} };
    const catalogue = await withRules(uncached, { ...team, settings });
    return { declarations, team, catalogue, wiring };
  });
}

async function resultOf(
  tester: Tester,
  subject: Subject,
  file: string,
  signal: AbortSignal | undefined,
): Promise<TestResult> {
  const started = performance.now();
  const { mask } = secretsOf(tester, subject.team.settings);
  const placed = ({ at, code, msg, remedy }: Failure): Diagnostic => ({
    severity: "error",
    code,
    file,
    ...at,
    msg: mask(msg),
    remedy: mask(remedy),
  });
  const run = (test: TeamTest) => inNewFolder((folder) => runTest(subject, test, folder, signal));
  const { test, diagnostics } = await loadTest(file, subject.team);
  const failures = test ? (await run(test)).failures.map(placed) : diagnostics;
  return {
    file,
    description: test?.description ?? null,
    passed: failures.length === 0,
    failures,
    duration_ms: Math.round(performance.now() - started),
  };
}

function freeName(folder: string, request: string): string {
  const words = request.toLowerCase().match(/[\p{L}\p{N}]{1,15}/gu) ?? ["recorded"];
  for (let number = 1; ; number++) {
    const file = join(
      folder,
      `${[...words.slice(0, 5), ...(number > 1 ? [number] : [])].join("-")}.yaml`,
    );
    if (!existsSync(file)) return file;
  }
}
