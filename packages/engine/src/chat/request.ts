import { TroupeError } from "@troupe/core";
import type { Call } from "../workspace/call.js";

/** Types do not hold an app in plain JavaScript, so a request that lacks a text is told which. */
export function needing<Request, Result>(
  fields: (keyof Request & string)[],
  service: (call: Call, request: Request) => Result,
) {
  return (call: Call, request: Request): Result => {
    const missing = fields.find((field) => typeof request?.[field] !== "string");
    if (missing === undefined) return service(call, request);
    const msg = `"${missing}" must be a string. Pass one object: { ${fields.join(", ")} }.`;
    throw new TroupeError("validation", "invalid_request", msg);
  };
}
