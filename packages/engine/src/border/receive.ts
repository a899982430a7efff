import { TroupeError } from "@troupe/core";
import { type Envelope, openEnvelope } from "@troupe/sync/envelope";
import { workspaceKey } from "../identity/keys.js";
import type { LiveCatalogue } from "../team/catalogue.js";
import { soundTeam, withRules } from "../team/read.js";
import { dispatchWithin } from "../workspace/dispatch.js";
import type { Site } from "../workspace/site.js";
import { nameOf, pinnedKey } from "./trust.js";

/** The one way in. No declaration is read before the sender is known to be trusted. */
export async function receive(site: Site, envelope: Envelope): Promise<void> {
  const { from, passage } = openEnvelope(envelope, {
    name: nameOf(site),
    key: workspaceKey(site.files).key,
    pinnedKeyOf: (name) => pinnedKey(site, name),
  });
  const known = () => site.store.operations.ofThread(passage.thread);
  const subject = known() ?? (await declarationsOf(site));
  // Asked again under the write lock, so that one commission never opens two operations.
  site.write(() =>
    dispatchWithin(site, known() ?? subject, { type: "arrive", workspace: from, passage }),
  );
}

/** What is wrong with them is this workspace's own business, and does not cross. */
async function declarationsOf(site: Site): Promise<LiveCatalogue> {
  try {
    return await withRules({ site, options: {} }, await soundTeam(site));
  } catch (error) {
    if (!(error instanceof TroupeError) || error.kind !== "validation") throw error;
    const msg = `The declarations of ${nameOf(site)} have errors, so nothing starts there. A person finds them with \`nxs check\` in that workspace.`;
    throw new TroupeError("validation", "invalid_declarations", msg);
  }
}
