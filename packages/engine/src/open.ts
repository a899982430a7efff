import { TroupeError } from "@troupe/core";
import type { Workspace, WorkspaceOptions } from "./api.js";
import { status, thread, threads } from "./chat/read.js";
import { transcript } from "./chat/transcript.js";
import { wait } from "./chat/wait.js";
import { reply, resume, send } from "./chat/write.js";
import { backgroundLauncher, inProcessLauncher } from "./host/launchers.js";
import { linkToHost } from "./host/link.js";
import { list } from "./team/listing.js";
import { prime, prompt } from "./team/prompts.js";
import type { Call } from "./workspace/call.js";
import { identify } from "./workspace/caller.js";
import { explainFailure } from "./workspace/failures.js";
import { type Environment, locateWorkspace } from "./workspace/locate.js";
import { Site } from "./workspace/site.js";

/** Opens the workspace that a folder belongs to. Nothing is created or started until it is needed. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { cwd = ".", env = process.env } = options;
  let site: Site | undefined;
  try {
    site = new Site(locateWorkspace(cwd, env));
    return workspaceOn(site, env, options);
  } catch (error) {
    site?.close();
    throw explainFailure(error, site?.root ?? cwd);
  }
}

function workspaceOn(site: Site, env: Environment, options: WorkspaceOptions): Workspace {
  const caller = identify(site, env);
  const launcher = (options.host === "in-process" ? inProcessLauncher : backgroundLauncher)(
    site,
    env,
  );
  const call: Call = { site, caller, host: linkToHost(site, env, launcher) };
  let closed = false;

  function failure(error: unknown, signal?: AbortSignal): unknown {
    if (signal?.aborted) return signal.reason;
    return closed ? closedError() : explainFailure(error, site.root);
  }

  /** A call of any kind leaves a host running if work is waiting, which brings a dead one back. */
  function service<Args extends unknown[], Result>(run: (call: Call, ...args: Args) => Result) {
    return async (...args: Args): Promise<Awaited<Result>> => {
      try {
        if (closed) throw closedError();
        return await run(call, ...args);
      } catch (error) {
        throw failure(error, (args[0] as { signal?: AbortSignal } | undefined)?.signal);
      } finally {
        // What was stored stands even if no host can start; `wait` and `status` report that.
        if (!closed) await call.host.attendIfNeeded().catch(() => {});
      }
    };
  }

  return {
    root: site.root,
    list: service(list),
    prime: service(prime),
    prompt: service(prompt),
    send: service(send),
    reply: service(reply),
    wait: service(wait),
    resume: service(resume),
    status: service(status),
    threads: service(threads),
    thread: service(thread),
    async *transcript(session, following) {
      try {
        yield* transcript(call, session, following);
      } catch (error) {
        throw failure(error, following?.signal);
      }
    },
    async close() {
      if (closed) return;
      closed = true;
      await launcher.close();
      site.close();
    },
  };
}

function closedError(): TroupeError {
  return new TroupeError("refused", "workspace_closed", "This workspace has been closed.");
}
