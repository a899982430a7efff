// Stand-ins for what lies outside the database: declarations, keys, other workspaces, the server and its host.
import { dirname } from "node:path";
import type { Signer } from "@troupe/sync/keys";
import type { HostLink, Nudge } from "@troupe/workspace";
import { checkouts } from "../world/checkouts.js";
import { keyOf } from "../world/disk.js";
import type { Opened, SimulatedDeclarations, SimulatedStorage } from "../world/workspace.js";

const POLL_MS = 300;

export const validTeam = async ({ declared }: SimulatedDeclarations) => declared.team;
export const withRules = async ({ declared }: SimulatedDeclarations) => declared.catalogue;
export const readSchedules = async ({ declared }: SimulatedDeclarations) => declared.team;

export const loadDailyBudget = async (root: string) => ({
  budget: checkouts.get(root)?.declared.dailyBudget,
});

export const machineKey = ({ MACHINE }: { MACHINE: string }): Signer => keyOf(MACHINE);
export const workspaceKey = ({ folder }: { folder: string }): Signer => keyOf(dirname(folder));
export const storedName = ({ root }: { root: string }): string => root.slice(1);
export const workspaceName = ({ storage }: Opened): string =>
  storage.simulated.setup.server ? "acme/shared" : storedName(storage);

/** Each machine binds to a URL with its own name, which tells the server who is calling. */
export function openRelay({ urls: [url = ""] }: { urls: string[] }) {
  const machine = new URL(url).host;
  return checkouts.get(`/${machine}`)?.setup.server?.connect(machine);
}

export const openNeighbour = ({ storage: { simulated, process } }: Opened, name: string) =>
  simulated.neighbour(name).open(process);

export async function visit<T>(here: Opened, name: string, work: (there: Opened) => T) {
  return work(openNeighbour(here, name));
}

export const attend = ({ storage }: Opened) => storage.simulated.linkFor(storage).attend();

/** No host is ever suspended. */
export const isHostLocked = () => false;

/** Callers reach a host that is up directly. Only replication, which has no link to it, needs the socket. */
export async function ask(file: string, nudge: Nudge) {
  const machine = checkouts.get(`/${file.split("/")[1]}`);
  return machine?.host?.hear(nudge);
}

export async function* watch({
  storage: { clock },
  host,
}: {
  storage: SimulatedStorage;
  host: HostLink;
}) {
  for (;;) {
    yield (await host.attend()).obstacle;
    await new Promise<void>((resolve) => clock.at(clock.now() + POLL_MS, resolve));
  }
}
