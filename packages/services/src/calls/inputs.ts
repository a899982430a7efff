import { TroupeError } from "@troupe/core";

export function checkLimit(limit: number): void {
  if (Number.isSafeInteger(limit) && limit >= 1) return;
  throw new TroupeError("validation", "invalid_limit", "A limit is a whole number from 1 up.");
}

/** Checks that the fields are strings and names the first that is not, since plain JavaScript has no type check. */
export function needing<Context, Request, Result>(
  fields: (keyof Request & string)[],
  service: (context: Context, request: Request) => Result,
) {
  return (context: Context, request: Request): Result => {
    const missing = fields.find((field) => typeof request?.[field] !== "string");
    if (missing === undefined) return service(context, request);
    const msg = `"${missing}" must be a string. Pass one object: { ${fields.join(", ")} }.`;
    throw new TroupeError("validation", "invalid_request", msg);
  };
}
