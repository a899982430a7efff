import { Readable } from "node:stream";
import { createTerminal } from "../terminal/terminal.js";
import { main } from "./main.js";

export const receipt = {
  thread_id: "t_1",
  message_id: "m_1",
  to: "coder",
  target: "persona",
  session: "s_1",
  warnings: [],
};

/** Runs a command line against a stand-in for the engine. Stdin fails unless one is given. */
export async function run([program, ...argv], workspace = {}, options = {}) {
  const { env = {}, stdin, signal = new AbortController().signal } = options;
  const output = { stdout: "", stderr: "" };
  const sink = (name) => ({ write: (chunk) => (output[name] += chunk) });
  const code = await main(program, argv, {
    terminal: createTerminal(sink("stdout"), sink("stderr"), env),
    env,
    stdin: () => Readable.from(stdin),
    now: () => 0,
    catchInterrupt: () => signal,
    openWorkspace: async () => ({ close: async () => {}, ...workspace }),
  });
  return { code, ...output };
}

/** A run as it looks in a terminal, with stderr marked. */
export function screen(argv, { code, stdout, stderr }) {
  return `$ ${argv.join(" ")}\n${stderr.replace(/^(?=.)/gm, "! ")}${stdout}[exit ${code}]\n`;
}
