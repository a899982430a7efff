import { delimiter, dirname, isAbsolute } from "node:path";
import { TroupeError } from "@troupe/core";
import { type Environment, programFile } from "@troupe/exec";
import { serviceFiles, serviceInstance } from "@troupe/workspace";

/** What a service manager is told. It holds no secret. */
export interface Service {
  instance: string | undefined;
  node: string;
  script: string;
  variables: Record<string, string>;
  log: string;
}

/** One platform's service manager. Commands are given as their words. */
export interface Manager {
  name: string;
  file: string;
  render(service: Service): string;
  /** For a manager whose `stop` fails on a service that is not loaded, and returns before it is gone. */
  isLoaded?: string[];
  stop: string[][];
  start: string[][];
  /** After the file is gone. */
  forget: string[][];
}

/** Tells a file of ours from somebody else's of the same name. */
export const MARK = "Written by `nxs sync daemon install`, which replaces it.";

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

export function describeService(env: Environment): Service {
  const instance = serviceInstance(env);
  const { log } = serviceFiles(env);
  const variables = {
    HOME: env.HOME ?? "",
    PATH: servicePath(env),
    ...(instance && { NXS_SERVICE_INSTANCE: instance }),
    ...(env.NXS_STATE_DIR && { NXS_STATE_DIR: env.NXS_STATE_DIR }),
  };
  const service = { instance, node: process.execPath, script: programFile("nxsd"), variables, log };
  const unfit = [service.node, service.script, ...Object.values(variables)].find((text) =>
    /\p{Cc}/u.test(text),
  );
  if (unfit === undefined) return service;
  const msg = `A service cannot be given ${JSON.stringify(unfit)}, which holds a control character. Use a folder with another name.`;
  throw new TroupeError("validation", "unfit_path", msg);
}

/** A service manager's own PATH is nearly empty, so personas get the PATH of whoever installs the service. */
function servicePath(env: Environment): string {
  const own = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return [...new Set([...own, dirname(process.execPath), ...SYSTEM_PATH])].join(delimiter);
}
