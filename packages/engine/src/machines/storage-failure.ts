import { errorCode } from "@troupe/core";

/** Such as a full disk, as against a fault in what was to be stored. */
export function isStorageFailure(error: unknown): boolean {
  return /^SQLITE_(?!CONSTRAINT)/.test(errorCode(error) ?? "");
}
