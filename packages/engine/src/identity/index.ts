import type { IdentityApi, TrustTarget } from "../api/trust.js";
import type { Binder } from "../workspace/services.js";

const trust = () => import("./trust.js");

export function identityApi(bind: Binder): IdentityApi {
  return {
    name: bind.method(async (call, name?: string) =>
      (await import("./name.js")).identity(call, name),
    ),
    trust: {
      add: bind.method(async (call, whom: TrustTarget) => (await trust()).addTrust(call, whom)),
      list: bind.method(async (call) => (await trust()).listTrust(call)),
      remove: bind.method(async (call, whom: TrustTarget) =>
        (await trust()).removeTrust(call, whom),
      ),
    },
  };
}
