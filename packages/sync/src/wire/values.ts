import { z } from "zod";

export const id = z.string().regex(/^[\w-]{1,64}$/);
export const machineId = z.string().regex(/^mc_[0-9a-f]{32}$/);
export const count = z.int().nonnegative();
/** Up to the last instant that a `Date` holds. */
export const instant = z.number().min(0).max(8.64e15);
export const cause = z.object({ code: z.string(), msg: z.string() });
export const budget = z.object({ tokens: z.number().optional(), usd: z.number().optional() });
export const person = z.object({ kind: z.literal("person"), name: z.string() });

export const fact = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

type Typed = { type: string };
type Of<Facts, Type> = Extract<Facts, { type: Type }>;

/** The types and fields of `Facts` that `Read` lacks. */
type Missing<Facts extends Typed, Read extends Typed> = {
  [Type in Facts["type"]]: Type extends Read["type"]
    ? Exclude<keyof Of<Facts, Type>, keyof Of<Read, Type>>
    : Type;
}[Facts["type"]];

/** A schema that reads all of `Facts` and nothing else. A new fact or field fails the type check. */
export function covering<Facts extends Typed>() {
  return <Read extends Facts>(
    schema: z.ZodType<Read> &
      ([Missing<Facts, Read>] extends [never] ? unknown : { addToSchema: Missing<Facts, Read> }),
  ): z.ZodType<Facts> => schema;
}
