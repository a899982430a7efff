import type { Profile } from "@troupe/declarations";

/** The parts of `owner/repo/handle`, or undefined for a name inside this workspace. */
export function parseAddress(address: string): { workspace: string; handle: string } | undefined {
  const [, workspace, handle] = /^([^\s/]+\/[^\s/]+)\/([^\s/]+)$/.exec(address) ?? [];
  return workspace && handle ? { workspace, handle } : undefined;
}

export function admitsFromOutside({ addressable }: Profile, workspace: string, role: string) {
  return [`${workspace}/${role}`, `*/${role}`].some((name) => addressable.external.includes(name));
}
