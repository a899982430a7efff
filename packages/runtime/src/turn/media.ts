// The limits are those of Anthropic's API. A file past them would fail every later request of its session.
import { mediaTexts } from "@troupe/composer";
import { sha256 } from "@troupe/core";
import type { Media, StoredMedia } from "@troupe/models";
import { imageMeta } from "image-meta";

const MB = 2 ** 20;
/** In base64 that makes 5 MB. */
const LARGEST_IMAGE_MB = 3.75;
const LARGEST_PDF_MB = 10;
const MOST_PIXELS = 8000;
/** What one request to a model carries. With more files, the API takes only smaller images. */
export const PER_REQUEST = { files: 20, bytes: 12 * MB };

const IMAGE_TYPES: Record<string, Media["mediaType"]> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
};

/**
 * The bytes as media for a model, or a sentence that says why they cannot be sent. Undefined if they are neither an
 * image nor a PDF. The type is detected from the bytes, since the API refuses a type that does not match them.
 */
export function mediaFrom(name: string, bytes: Buffer): Media | string | undefined {
  const { mediaType, pixels = 0 } = formatOf(bytes);
  if (!mediaType) return undefined;
  const largest = mediaType === "application/pdf" ? LARGEST_PDF_MB : LARGEST_IMAGE_MB;
  if (bytes.length > largest * MB) return mediaTexts.tooLarge(name, largest);
  if (pixels > MOST_PIXELS) return mediaTexts.tooWide(name, MOST_PIXELS);
  return { name, mediaType, data: bytes.toString("base64") };
}

function formatOf(bytes: Buffer): { mediaType?: Media["mediaType"]; pixels?: number } {
  if (bytes.toString("latin1", 0, 5) === "%PDF-") return { mediaType: "application/pdf" };
  try {
    const { type = "", width, height } = imageMeta(bytes);
    return { mediaType: IMAGE_TYPES[type], pixels: Math.max(width, height) };
  } catch {
    return {};
  }
}

export function storedForm({ name, mediaType, data }: Media): StoredMedia {
  return { hash: sha256(data), name, mediaType, bytes: Buffer.byteLength(data, "base64") };
}
