import { TroupeError } from "@troupe/core";

/** How many threads a chain may hold, its root included. */
export const MAX_DEPTH = 32;
const MAX_MESSAGE_BYTES = 1024 * 1024;

export function checkBody(body: string): void {
  if (body.trim() === "") {
    throw new TroupeError("validation", "empty_message", "The message is empty. Nothing was sent.");
  }
  const bytes = Buffer.byteLength(body);
  if (bytes > MAX_MESSAGE_BYTES) {
    throw new TroupeError(
      "validation",
      "message_too_large",
      `The message has ${bytes} bytes, and the limit is 1 MiB. Put the text in a file and send its path.`,
    );
  }
}
