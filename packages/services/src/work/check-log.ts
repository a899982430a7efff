import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import { errorCode, TroupeError } from "@troupe/core";
import { operationMeant } from "@troupe/workspace";
import type { Reader } from "../calls/callers.js";
import { checkInScope, notVisible } from "../chat/visibility.js";
import { workOf } from "../chat/work-view.js";
import type { CheckLog, CheckLogRequest } from "./api.js";

const [USUAL_BYTES, FEWEST_BYTES, MOST_BYTES] = [64_000, 4, 1_000_000];

export async function checkLog(who: Reader, request: CheckLogRequest): Promise<CheckLog> {
  const { storage, caller } = who;
  const { thread, step, pass, before, maxBytes = USUAL_BYTES } = request;
  checkRange("maxBytes", maxBytes, FEWEST_BYTES, MOST_BYTES);
  if (before !== undefined) checkRange("before", before, 0, Number.MAX_SAFE_INTEGER);
  const id = operationMeant(storage, caller, thread);
  checkInScope(who, id);
  if (caller.kind === "session" && caller.operation !== id) throw notVisible(`Operation ${id}`);
  const check = workOf(storage.store.operations.load(id)).checks.findLast(
    (it) => it.step === step && (pass === undefined || it.pass === pass),
  );
  if (!check) {
    const msg = `Operation ${id} has not run a step ${JSON.stringify(step)}${pass === undefined ? "" : ` in a pass ${pass}`}.`;
    throw new TroupeError("not_found", "no_such_check", msg);
  }
  // The workspace may have moved, and another machine's record may name any file.
  const file = await open(join(storage.files.checkLogs, basename(check.log))).catch((error) => {
    if (errorCode(error) !== "ENOENT") throw error;
    const msg = "This check's log is not here. It was pruned, or another machine ran the check.";
    throw new TroupeError("not_found", "log_gone", msg);
  });
  try {
    const { size } = await file.stat();
    const end = Math.min(before ?? size, size);
    const from = Math.max(0, end - maxBytes);
    const { buffer } = await file.read(Buffer.alloc(end - from), 0, end - from, from);
    // The rest of a character that began earlier belongs to the part before.
    const skipped =
      from === 0
        ? 0
        : Math.max(
            0,
            buffer.findIndex((byte) => byte >> 6 !== 0b10),
          );
    return {
      ...check,
      thread_id: id,
      text: buffer.toString("utf8", skipped),
      start: from + skipped,
      size,
    };
  } finally {
    await file.close();
  }
}

function checkRange(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  const msg = `"${name}" must be a whole number from ${least} to ${most}.`;
  throw new TroupeError("validation", "invalid_request", msg);
}
