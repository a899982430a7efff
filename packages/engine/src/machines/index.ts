import type { BindRequest, SyncApi } from "../api/machines.js";
import { type Call, checkPerson } from "../workspace/call.js";
import type { Binder } from "../workspace/services.js";

const setup = () => import("./bind.js");

export function syncApi(bind: Binder): SyncApi {
  const forPeople = <Args extends unknown[], Result>(
    service: (call: Call, ...args: Args) => Result,
  ) =>
    bind.method(async (call, ...args: Args) => {
      checkPerson(call, "sync with other machines");
      return service(call, ...args);
    });
  return {
    bind: forPeople(async (call, request: BindRequest) => (await setup()).bind(call, request)),
    unbind: forPeople(async ({ site }) => (await setup()).unbind(site)),
    key: forPeople(async ({ site }) => (await setup()).ownKey(site)),
    now: forPeople(async ({ site }, options?: { resend?: boolean }) =>
      (await setup()).now(site, options),
    ),
    machines: forPeople(async ({ site }) => (await import("./choose.js")).listMachines(site)),
    held: forPeople(async ({ site }) => ({
      edits: (await import("./held.js")).heldEdits(site.store),
    })),
  };
}
