import { TroupeError } from "@troupe/core";
import { z } from "zod";

export const text = z.string();
export const count = z.int().positive();

/** A call of the page. Input that does not fit the shape is refused. */
export function call<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Promise<Result>,
) {
  const schema = z.strictObject(shape);
  return (input: z.input<z.ZodObject<Shape>>): Promise<Result> => {
    const parsed = schema.safeParse(input);
    if (parsed.success) return run(parsed.data);
    throw new TroupeError("validation", "bad_request", z.prettifyError(parsed.error));
  };
}
