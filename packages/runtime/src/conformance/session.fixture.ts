import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { callTool, say } from "@troupe/testing";
import { onTestFinished } from "vitest";
import { setUp } from "../turn.fixture.js";

/** A session on the runtime that `create` makes from a folder. The file `replied` stands for a reply. */
export async function sessionOn(create, script, options = {}) {
  const session = await setUp(script, options);
  const { root, turn, stop } = session;
  const folder = join(root, "..", "session");
  const has = (name) => existsSync(join(root, name));
  turn.shellEnv().PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  turn.hasReplied = () => has("replied");
  let running: Promise<unknown> | undefined;
  onTestFinished(async () => {
    stop.abort();
    await running?.catch(() => {});
  });
  return {
    ...session,
    folder,
    has,
    read: (name) => readFileSync(join(root, name), "utf8"),
    run: (changes = {}) => (running = create(folder).runTurn({ ...turn, ...changes })),
  };
}

export const bash = (command) => callTool("Bash", { command });

/** An agent whose model is the scripted server. `next` is the shell line that it runs in its next turn. */
export async function modelAgent(create) {
  let pending: unknown;
  const session = await sessionOn(create, () => {
    const response = pending ?? say("That is all.");
    pending = undefined;
    return response;
  });
  return {
    ...session,
    next(line) {
      pending = bash(line);
    },
    /** All that it was last shown. */
    seen: () => JSON.stringify(session.server.requests.at(-1)?.body) ?? "",
    breakDown() {
      session.turn.credentials = () => ({ ...session.server.env, ANTHROPIC_API_KEY: "mistyped" });
      return () => {
        session.turn.credentials = () => session.server.env;
      };
    },
  };
}
