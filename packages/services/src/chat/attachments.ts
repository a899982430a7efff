import { mediaTexts } from "@troupe/composer";
import { TroupeError } from "@troupe/core";
import { type Profile, runtimeKind, type Settings, speaksAcp } from "@troupe/declarations";
import type { Media } from "@troupe/models";
import { mediaFrom, PER_REQUEST, storedForm } from "@troupe/runtime/media";
import type { Caller, Store } from "@troupe/workspace";
import type { SendRequest } from "./api.js";

interface Sending {
  caller: Caller;
  isElsewhere: boolean;
  /** Undefined for a channel. */
  persona: Pick<Profile, "runtime"> | undefined;
  settings: Settings;
  mask(text: string): string;
}

/** Checks a request's attachments, and returns a function that stores them once its thread is open. */
export function attacher(given: SendRequest["attachments"], sending: Sending) {
  const obstacle = obstacleTo(sending);
  if (obstacle) throw new TroupeError("refused", "cannot_attach", `${obstacle} Nothing was sent.`);
  if (!Array.isArray(given)) throw invalid('"attachments" must be a list.');
  const files = given.map((file) => checked(file, sending.mask));
  const bytes = given.reduce((sum, { data }) => sum + data.length, 0);
  if (files.length > PER_REQUEST.files || bytes > PER_REQUEST.bytes) {
    const most = `${PER_REQUEST.files} attachments, of ${PER_REQUEST.bytes / 2 ** 20} MB together`;
    throw invalid(`A request takes at most ${most}.`);
  }
  return (store: Store, owner: { operation: string; thread: string }): void => {
    for (const file of files) store.media.add(owner, storedForm(file), file.data);
  };
}

function obstacleTo({ caller, isElsewhere, persona, settings }: Sending): string | undefined {
  if (caller.kind === "session")
    return "A session cannot attach files. Name their paths in the message.";
  if (isElsewhere) return "Attachments cannot go to another machine or workspace.";
  if (!persona || speaksAcp(persona, settings)) return undefined;
  if (!["anthropic", "claude-code"].includes(runtimeKind(persona)))
    return `The runtime ${persona.runtime} takes no attachments. Name their paths in the message.`;
  return undefined;
}

function checked(file: { name: string; data: Uint8Array }, mask: Sending["mask"]): Media {
  if (typeof file?.name !== "string" || !(file.data instanceof Uint8Array))
    throw invalid('An attachment needs a "name", and its bytes as "data".');
  const name = mask(file.name);
  const media = mediaFrom(name, Buffer.from(file.data));
  if (typeof media === "object") return media;
  throw invalid(media ?? `${mediaTexts.unknown(name)} Put a text into the message itself.`);
}

const invalid = (cause: string) =>
  new TroupeError("validation", "invalid_attachment", `${cause} Nothing was sent.`);
