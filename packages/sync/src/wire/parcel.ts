import { TroupeError } from "@troupe/core";
import { z } from "zod";
import { operationFact } from "./operation-facts.js";
import { editFact, notice } from "./ownerless-facts.js";
import { id, instant } from "./values.js";

const event = <Fact>(fact: z.ZodType<Fact>) =>
  z.object({ id, author: z.string(), at: instant, fact });

const parcel = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("commit"),
    operation: id,
    previous: id.nullable(),
    events: z.array(event(operationFact)).min(1),
  }),
  z.object({ kind: z.literal("edit"), event: event(editFact) }),
  z.object({ kind: z.literal("notice"), event: event(notice) }),
]);

/** The unit that is applied atomically: the events of one decision, or one event that has no operation. */
export type Parcel = z.infer<typeof parcel>;

const versioned = z.object({ format: z.int(), parcel: z.unknown() });

/** `format` is the version of the facts' shapes. */
export function packParcel(parcel: Parcel, format: number): Buffer {
  return Buffer.from(JSON.stringify({ format, parcel }));
}

export function unpackParcel(bytes: Buffer, newestFormat: number): Parcel {
  const outer = versioned.safeParse(parseJson(bytes)).data;
  if (outer && outer.format > newestFormat) {
    const msg = `it is in format ${outer.format}, and this release reads up to ${newestFormat}`;
    throw new TroupeError("conflict", "newer_format", msg);
  }
  const { data, error } = parcel.safeParse(outer?.parcel);
  if (data) return data;
  const place = error.issues[0]?.path.findLast((key) => /^[a-z_]{1,30}$/i.test(String(key)));
  const msg = `this release cannot read ${place ? `its "${String(place)}"` : "it"}`;
  throw new TroupeError("validation", "unreadable_event", msg);
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
