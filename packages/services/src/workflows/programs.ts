// The executors `cli` and `script`.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorCode, formatAmount } from "@troupe/core";
import { runCommand } from "@troupe/exec";
import { type Call, type ProgramCall, scriptOf, type Values } from "@troupe/workflows";
import { maskerFor } from "../calls/callers.js";
import {
  type Attempt,
  connectionOf,
  DEFAULT_TIME_MS,
  environmentOf,
  Fault,
  inSandbox,
  jsonIn,
  quoting,
} from "./attempt.js";
import { isFolder } from "./children.js";
import { definitionOf } from "./frozen.js";

/** Linux starts no program with an argument of this size. */
const ARGUMENT_BYTES = 128 * 1024;

const isTooLong = (text: string) => Buffer.byteLength(text) >= ARGUMENT_BYTES;

interface Launch {
  /** What a failure calls it. */
  name: string;
  command: string[];
  /** Added to the caller's. */
  env: Record<string, string>;
  workingDirectory?: string | undefined;
  timeoutMs?: number | undefined;
}

/** Runs the program, and gives its `$.output`, with secrets masked. A failure is thrown. */
export async function runProgram(attempt: Attempt, call: ProgramCall & Call): Promise<Values> {
  if (call.kind === "script") return runScript(attempt, call, call.subject);
  const connection = call.connection ? connectionOf(attempt, call.connection) : undefined;
  const { args = [], env = {}, workingDirectory, timeoutMs } = connection ?? {};
  const name = call.command ?? connection?.command ?? "";
  const command = [name, ...(call.command ? [] : args), ...call.args];
  return launch(attempt, call, { name, command, env, workingDirectory, timeoutMs });
}

async function runScript(attempt: Attempt, call: ProgramCall & Call, subject: string) {
  const { who, instance, claim } = attempt;
  const { hash, body: key } = scriptOf(definitionOf(who.storage, instance), subject);
  const body = who.storage.store.blobs.get(key);
  const file = (name: string, text: string, mode: number) => {
    writeFileSync(join(claim.scratch, name), text, { mode });
    return join(claim.scratch, name);
  };
  // This fails if anybody else has made the folder.
  mkdirSync(claim.scratch, { mode: 0o700 });
  try {
    const spilled = call.args.flatMap((arg, index) => (isTooLong(arg) ? index : []));
    const args = call.args.map((arg, index) =>
      spilled.includes(index) ? `@argfile:${file(`argument-${index}`, arg, 0o600)}` : arg,
    );
    const command = [
      ...(body.startsWith("#!") ? [] : ["bash"]),
      file("script", body, 0o700),
      ...args,
    ];
    const env = {
      PRAXEC_SCRIPT_SUBJECT: subject,
      PRAXEC_SCRIPT_HASH: hash,
      PRAXEC_SPILLED_ARGS: JSON.stringify(spilled),
    };
    const output = await launch(attempt, call, { name: subject, command, env });
    return { ...output, scriptSubject: subject, scriptHash: hash };
  } finally {
    rmSync(claim.scratch, { recursive: true, force: true });
  }
}

async function launch(attempt: Attempt, call: ProgramCall & Call, program: Launch) {
  const { who, instance, claim, signal } = attempt;
  const { name, command } = program;
  const added = { ...program.env, ...call.env };
  checkWords(name, [...command, ...Object.values(added)]);
  const { root } = definitionOf(who.storage, instance);
  const cwd = resolve(root, call.workingDirectory ?? program.workingDirectory ?? ".");
  if (!isFolder(cwd))
    throw new Error(`${name} was not started: there is no folder ${cwd} to run it in.`);
  const env = await environmentOf(attempt);

  const result = await inSandbox(attempt, env, async (sandbox) => {
    const enclosed = await sandbox?.enclose({ cwd, env: added });
    signal.throwIfAborted();
    const ran = await runCommand([...(enclosed?.prefix ?? []), ...command], {
      cwd,
      env: enclosed?.env ?? { ...env, ...added },
      processes: { started: claim.note, ended() {} },
      timeoutMs: call.reliability?.timeoutMs ?? program.timeoutMs ?? DEFAULT_TIME_MS,
      signal,
      unbounded: call.unread,
      name,
    });
    return { ...ran, denials: sandbox?.denialIn(command.join(" "), ran.stderr) ?? [] };
  }).catch((error) => {
    if (errorCode(error) !== "E2BIG") throw error;
    throw new Error(
      `${name} was not started: its arguments together are too long for this system.`,
    );
  });

  const { stopped, exitCode, signalCode } = result;
  // The masker is made only now, since the program may have created a secret.
  const masker = await maskerFor({ ...who, env: { ...who.env, ...added } });
  const said = [result.stderr.trim() || result.stdout, ...result.denials].join("\n");
  const failure = (what: string) => new Error(`${name} ${what}${quoting(said, masker)}`);
  if (stopped)
    throw new Fault(result.overran ? "timeout" : undefined, `${name} ${stopped}, and was ended.`);
  if (exitCode === null) throw failure(`was ended by ${signalCode}`);
  if (exitCode !== 0 && call.treatNonZeroAsFailure) throw failure(`exited with ${exitCode}`);
  const read = (stream: "stdout" | "stderr") =>
    call.unread?.includes(stream) ? "" : result[stream];
  return {
    stdout: masker.mask(read("stdout")),
    stderr: masker.mask(read("stderr")),
    json: masker.maskAll(jsonIn(read("stdout")) ?? null),
    exitCode,
    success: exitCode === 0,
  };
}

function checkWords(name: string, words: string[]): void {
  const long = words.find(isTooLong);
  if (long !== undefined) {
    const size = formatAmount(Buffer.byteLength(long));
    throw new Error(
      `${name} was not started: an argument or variable has ${size} bytes, and must stay under 128 KiB. A script gets a longer argument as a file.`,
    );
  }
  if (words.some((word) => word.includes("\0")))
    throw new Error(`${name} was not started: no argument or variable can hold a NUL character.`);
}
