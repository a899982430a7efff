import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { sandboxTexts } from "@troupe/composer";
import type { SandboxSettings } from "@troupe/declarations";
import { isWritable, type Shell, type ShellOptions } from "@troupe/exec";
import {
  hasMounts,
  isWithin,
  privateFolder,
  type Rule,
  realPath,
  SandboxedShell,
} from "@troupe/exec/sandbox";
import { gitAccess } from "@troupe/git";
import type { WorkflowPowers } from "@troupe/services/workflows/callers";
import {
  anonymous,
  catalogueOf,
  type OpenWorkspace,
  type Storage,
  stateVolume,
} from "@troupe/workspace";
import { serveCalls } from "./calls.js";
import { deniedFiles } from "./denied.js";
import { declaredRules, defaultRules, stateRules, type Tree } from "./files.js";
import {
  harmlessNpmrc,
  lostProxy,
  withCaches,
  withGitSettings,
  withoutSecretVariables,
} from "./variables.js";

/** Whose commands a sandbox holds, and what they may do. */
export interface Confined extends Pick<Tree, "mayWrite" | "governing" | "needed"> {
  /** Its frozen settings list the secrets, and its report has the hosts that were denied. */
  operation?: string;
  /** The listed secrets, where there is no operation. */
  secrets?: string[] | undefined;
  settings: SandboxSettings;
  /** Undefined in the shared working copy. */
  worktree: { path: string; branch: string } | undefined;
  /** The deny rules whose paths may not be read, and those whose paths may not be written. */
  deny: { read: readonly string[]; write: readonly string[] };
  /** Who `nxc` speaks as. */
  caller(): ReturnType<WorkflowPowers["senderFor"]>;
  /** Names a sandbox that a process other than the host may open, so that it clears none of the host's. */
  owner?: string;
}

export type AnyShell = Pick<Shell, "run" | "close">;

/** Opens a shell in the sandbox, with the socket by which its commands reach the workspace. */
export async function openSandboxed(
  place: OpenWorkspace,
  confined: Confined,
  options: ShellOptions,
): Promise<AnyShell & Pick<SandboxedShell, "enclose" | "denialIn">> {
  const { storage, env } = place;
  const { operation, settings, worktree } = confined;
  const tree: Tree = { ...confined, root: place.workingCopy, worktree: worktree?.path };
  const own = privateFolder(confined.owner ?? storage.files.own);
  const shown = join(own.path, "shown");
  const cache = join(storage.files.own, "package-cache");
  try {
    for (const folder of [shown, cache]) mkdirSync(folder, { recursive: true });
    const declared = declaredRules(settings, env, tree);
    const opens = (path: string, ...effects: Rule["effect"][]) =>
      declared.some((rule) => effects.includes(rule.effect) && isWithin(rule.path, realPath(path)));
    const reads = (name: string) => declared.some((it) => it.path === join(env.HOME ?? "", name));
    const git = await gitAccess({
      place: { root: storage.root, env: anonymous(env) },
      worktree,
      mayCommit: tree.mayWrite || opens(tree.root, "write"),
      spare: own.path,
    });

    const npmrc = harmlessNpmrc(env.HOME);
    const { secrets } = operation ? catalogueOf(storage, operation).settings : confined;
    let variables = withoutSecretVariables(options.env, { secrets, allowed: settings.env });
    variables = { ...withCaches(variables, cache, tree.root), NXC_SOCKET: join(shown, "host") };
    // The link by which a shell may find the commands lies in the /tmp that the sandbox hides.
    symlinkSync(storage.files.commands, join(shown, "bin"));
    variables.PATH = [join(shown, "bin"), variables.PATH].join(delimiter);
    variables = withGitSettings(variables, {
      // The keys that sign commits are hidden. A landing is signed outside.
      ...(!reads(".gnupg") && !reads(".ssh") && { "commit.gpgsign": "false" }),
      // A hidden file's stand-in has another inode, which git must not take for a change.
      ...((confined.deny.read.length > 0 || settings.denyRead) && {
        "core.checkStat": "minimal",
        "core.trustCtime": "false",
      }),
    });
    if (!hasMounts && !reads(".npmrc")) {
      variables.NPM_CONFIG_USERCONFIG = join(shown, "npmrc");
      writeFileSync(variables.NPM_CONFIG_USERCONFIG, npmrc);
    }

    const rules: Rule[] = [
      ...defaultRules(storage, env, tree, npmrc),
      ...git.rules,
      ...declared,
      ...stateRules(storage, [...serviceFolders(env.HOME), stateVolume(env)]),
      { path: shown, effect: "reveal" },
      { path: cache, effect: "write" },
      ...cargoRules(env, cache),
    ];
    const places = { tree: tree.root, checkout: storage.root, home: env.HOME };
    const findDenied = deniedFiles(confined.deny, places);
    let denied: Rule[] = [];
    const shell = new SandboxedShell({
      ...options,
      folder: own.path,
      env: variables,
      rules: () => [...rules, ...denied],
      hosts: settings.network ?? (lostProxy(options.env, variables) ? ["*"] : undefined),
      outside: options.env,
      texts: sandboxTexts,
      records: storage.files.unmounted,
      onDenied: operation ? deniedHostRecord(storage, operation, options.filter) : () => {},
    });
    const calls = await serveCalls(join(shown, "host"), () => ({ ...place, ...confined.caller() }));
    const prepare = async () => {
      await git.settle?.();
      denied = await findDenied();
    };
    return {
      enclose: (inside) => prepare().then(() => shell.enclose(inside)),
      denialIn: (...said) => shell.denialIn(...said),
      async run(...line) {
        await prepare();
        return shell.run(...line).finally(git.settle);
      },
      close: () => shell.close().finally(calls.close).finally(git.settle).finally(own.remove),
    };
  } catch (error) {
    await own.remove();
    throw error;
  }
}

const MOST_DENIED_HOSTS = 100;

/** Keeps the hosts for the report. A host's name is a model's text, and could hold a secret. */
function deniedHostRecord(storage: Storage, operation: string, filter: ShellOptions["filter"]) {
  const seen = new Set<string>();
  return (host: string): void => {
    if (seen.has(host) || seen.size >= MOST_DENIED_HOSTS) return;
    seen.add(host);
    const masking = filter?.();
    const name = masking ? masking.add(host) + masking.end() : host;
    const at = storage.clock.now();
    // If the database fails, so does the turn's own next write, which says why.
    storage.writeSoon(({ deniedHosts }) => deniedHosts.add(operation, name, at)).catch(() => {});
  };
}

/** Every service instance's folder, with its keys and worktrees. Personas that a user keeps nearby stay readable. */
function serviceFolders(home: string | undefined): string[] {
  const names = home && existsSync(home) ? readdirSync(home) : [];
  return names
    .filter((it) => /^\.nexusflow(-|$)/.test(it))
    .map((it) => join(`${home}`, it, "troupe"));
}

/** Cargo has one variable for its cache and its settings, so its cache is replaced where it lies. */
function cargoRules({ CARGO_HOME, HOME = "/" }: OpenWorkspace["env"], cache: string): Rule[] {
  const home = CARGO_HOME || join(HOME, ".cargo");
  if (!hasMounts || !isWritable(home)) return [];
  return ["registry", "git"].map((name) => {
    const [path, from] = [join(home, name), `${cache}-cargo-${name}`];
    for (const folder of [path, from]) mkdirSync(folder, { recursive: true });
    return { path, effect: "write", from };
  });
}
