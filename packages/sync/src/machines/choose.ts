import { TroupeError, type Warning } from "@troupe/core";
import type { Storage } from "@troupe/workspace";
import { bindingOf, isSelf, machineRef, type Replica } from "../replication/binding.js";
import type { MachineView } from "./api.js";
import { type Survey, survey } from "./survey.js";

export async function listMachines(
  replica: Replica,
): Promise<{ machines: MachineView[]; warnings: Warning[] }> {
  if (!bindingOf(replica.storage)) return { machines: [], warnings: [] };
  const surveyed = await survey(replica);
  const { machines, failure } = surveyed;
  if (failure) return { machines, warnings: [{ code: failure.code, msg: failure.message }] };
  return { machines, warnings: machines.flatMap((machine) => distrustBy(machine, surveyed)) };
}

/** Whether a name or id means this machine, which is known without asking the server. */
export function meansHere({ store }: Storage, wanted: string): boolean {
  const own = store.sync.binding.get()?.machine;
  return isSelf(store, wanted) || (own !== undefined && machineRef(store, own).name === wanted);
}

/** The other machine that a name or id means, which must be online. */
export function chooseMachine({ machines, failure }: Survey, wanted: string): MachineView {
  const named = machines.filter(({ id, name }) => id === wanted || name === wanted);
  // Any machine can give itself any name, so a trusted machine with that name wins over an untrusted one.
  const meant = named.some(({ trusted }) => trusted)
    ? named.filter(({ trusted }) => trusted)
    : named;
  const [chosen, other] = meant.filter(({ online }) => online);
  if (chosen && !other) return chosen;
  if (chosen && other) {
    const msg = `Two machines are called ${wanted}. Name one by its id: ${chosen.id} or ${other.id}.`;
    throw new TroupeError("validation", "ambiguous_machine", msg);
  }

  const isKnown = meant.length > 0 || failure !== undefined;
  const problem = isKnown
    ? `The machine ${JSON.stringify(wanted)} is not online`
    : `No machine is called ${JSON.stringify(wanted)}`;
  const online = machines.filter((machine) => machine.online).map(({ name }) => name);
  const here = machines.find(({ self }) => self)?.name;
  const msg = [
    `${problem}, so nothing was sent.`,
    failure?.message ?? `Online: ${online.join(", ") || "none"}.`,
    `Name a machine with --machine. This one is ${here}.`,
  ].join(" ");
  throw new TroupeError("refused", isKnown ? "machine_offline" : "no_such_machine", msg);
}

export function warningsAbout(machine: MachineView, surveyed: Survey): Warning[] {
  const msg = `This machine does not trust ${machine.name}, so what it answers is marked, and the chat cannot come back here.`;
  const ownDistrust = machine.trusted ? [] : [{ code: "machine_not_trusted", msg }];
  return [...distrustBy(machine, surveyed), ...ownDistrust];
}

function distrustBy({ id, name }: MachineView, { distrusting }: Survey): Warning[] {
  if (!distrusting.includes(id)) return [];
  const msg = `${name} does not trust this machine, and rejects every chat that is begun here meanwhile. Run \`nxs sync trust add KEY\` there, with what \`nxs sync key\` prints here.`;
  return [{ code: "not_trusted_there", msg }];
}
