import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { type Diagnostic, TroupeError } from "@troupe/core";
import {
  idOf,
  isCopyable,
  type Offer,
  offersIn,
  originProblem,
} from "@troupe/declarations/sharing";
import { inNewFolder } from "@troupe/exec/sandbox";
import { type FetchedFile, fetchFiles } from "@troupe/git";
import { anonymous, type Declarations } from "@troupe/workspace";

export interface Origin {
  url: string;
  ref?: string | undefined;
}

/** An offer with its files, by their paths from the declarations folder. */
export interface Copy extends Offer {
  files: Map<string, FetchedFile>;
  leftOut: string[];
}

export interface Source extends Origin {
  commit: string;
  /** By id. */
  copies: Map<string, Copy>;
  /** A declaration with an error may be missing from `copies`. */
  errors: Diagnostic[];
}

export const TEAM_FOLDER = ".nxs-personas";

/** As git decides it: a colon before any slash marks a URL. */
const isPath = (url: string) => !/^[^/]*:/.test(url);

/** A relative path is recorded from the workspace's root, so that it means the same to every command. */
export function parseOrigin(typed: string, cwd: string, root: string): Origin {
  const [url = "", ...rest] = typed.split("#");
  const origin = checked({ url, ref: rest.length > 0 ? rest.join("#") : undefined });
  if (!isPath(url) || isAbsolute(url)) return origin;
  const path = relative(root, resolve(realpathSync(cwd), url));
  return { ...origin, url: path.startsWith("../") ? path : `./${path}` };
}

function checked(origin: Origin): Origin {
  const problem = originProblem(origin);
  if (problem) throw new TroupeError("validation", "invalid_source", problem);
  return origin;
}

export function readSource({ root, env }: Declarations, origin: Origin): Promise<Source> {
  const { url, ref } = checked(origin);
  return inNewFolder(async (folder) => {
    const [repository, tree] = [join(folder, "git"), join(folder, "tree")];
    mkdirSync(repository);
    const { commit, files, leftOut } = await fetchFiles(
      { root: repository, env: anonymous(env) },
      { url: isPath(url) ? resolve(root, url) : url, ref },
      declarationPaths,
    );
    for (const [path, { content }] of files) {
      mkdirSync(dirname(join(tree, path)), { recursive: true });
      writeFileSync(join(tree, path), content, { flag: "wx" });
    }
    const { offers, errors } = await offersIn(tree);
    const copies = new Map(offers.map((offer) => [idOf(offer), copyOf(offer, files, leftOut)]));
    return { url, ref, commit, copies, errors };
  });
}

/** `gateway.yaml` may include any YAML file of the repository. */
function declarationPaths(paths: string[]): string[] {
  const hasRules = paths.includes("gateway.yaml");
  return paths.filter(
    (it) => it.startsWith(`${TEAM_FOLDER}/`) || (hasRules && /\.ya?ml$/.test(it)),
  );
}

function copyOf(offer: Offer, fetched: Map<string, FetchedFile>, leftOut: string[]): Copy {
  if (offer.text !== undefined) {
    const file = { content: Buffer.from(offer.text), executable: false };
    return { ...offer, files: new Map([[offer.path, file]]), leftOut: [] };
  }
  const own = [...fetched.keys(), ...leftOut]
    .filter((path) => `${path}/`.startsWith(`${TEAM_FOLDER}/${offer.path}/`))
    .map((path) => path.slice(TEAM_FOLDER.length + 1));
  const files = new Map<string, FetchedFile>();
  for (const path of own.filter(isCopyable)) {
    const file = fetched.get(`${TEAM_FOLDER}/${path}`);
    if (file) files.set(path, file);
  }
  return { ...offer, files, leftOut: own.filter((path) => !files.has(path)) };
}
