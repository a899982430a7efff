import { z } from "zod";
import { isSignedBy, machineIdOf, type Purpose, type Signer } from "./keys.js";
import { id } from "./values.js";

/** Even after two base64 encodings, ours and the server's in its answer, this is under its default 1 MiB limit. */
const FRAME_BYTES = 256 * 1024;

const frameSchema = z.object({
  workspace: z.string(),
  copy: id,
  /** Each copy numbers its own frames from 1. */
  number: z.int().positive(),
  /** Whether it ends its parcel. */
  last: z.boolean(),
  data: z.string(),
});

/** A piece of a parcel: one message in the stream. */
export type Frame = z.infer<typeof frameSchema>;

const beatSchema = z.object({
  workspace: z.string(),
  online: z.boolean(),
  /** The machines whose chats the sender will run, so that any other machine can warn its user. */
  trusts: z.array(z.string()),
});

export type Heartbeat = z.infer<typeof beatSchema>;

export function split(parcel: Buffer): Pick<Frame, "data" | "last">[] {
  const pieces: Pick<Frame, "data" | "last">[] = [];
  for (let end = FRAME_BYTES; end - FRAME_BYTES < parcel.length; end += FRAME_BYTES) {
    const data = parcel.subarray(end - FRAME_BYTES, end).toString("base64");
    pieces.push({ data, last: end >= parcel.length });
  }
  return pieces;
}

export function join(pieces: readonly Pick<Frame, "data">[]): Buffer {
  return Buffer.concat(pieces.map(({ data }) => Buffer.from(data, "base64")));
}

export const sealFrame = (signer: Signer, frame: Frame): string => seal(signer, "event", frame);
export const sealHeartbeat = (signer: Signer, beat: Heartbeat): string =>
  seal(signer, "presence", beat);

export const openFrame = (text: string, workspace: string) =>
  open(text, "event", frameSchema, workspace);
export const openHeartbeat = (text: string, workspace: string) =>
  open(text, "presence", beatSchema, workspace);

/** Three lines: the key, the signature, and the JSON that it signs. */
function seal(signer: Signer, purpose: Purpose, content: object): string {
  const payload = JSON.stringify(content);
  return [signer.key, signer.sign(purpose, payload), payload].join("\n");
}

/** Undefined unless the machine that it names signed exactly this, for this workspace. */
function open<Content extends { workspace: string }>(
  text: string,
  purpose: Purpose,
  schema: z.ZodType<Content>,
  workspace: string,
): (Content & { machine: string }) | undefined {
  const [key = "", signature = "", payload = ""] = text.split("\n", 3);
  try {
    if (!isSignedBy(key, purpose, payload, signature)) return undefined;
    const content = schema.parse(JSON.parse(payload));
    return content.workspace === workspace ? { ...content, machine: machineIdOf(key) } : undefined;
  } catch {
    return undefined;
  }
}
