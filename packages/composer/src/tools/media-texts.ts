import { count } from "@troupe/core";

interface Named {
  name: string;
  mediaType: string;
  bytes: number;
}

const label = ({ name, mediaType, bytes }: Named) =>
  `[${JSON.stringify(name)}: ${mediaType}, ${count(bytes, "byte")}]`;

/** An image or a PDF is always named in the text beside it, so a text-only view still shows that it is there. */
export const mediaTexts = {
  label,
  attached: (files: readonly Named[]) =>
    ["Attached to the request:", ...files.map(label)].join("\n"),
  unknown: (name: string) => `${name} is no PNG, JPEG, GIF, WebP or PDF file.`,
  tooLarge: (name: string, megabytes: number) =>
    `${name} is over the limit of ${megabytes} MB for its type. Make a smaller copy.`,
  tooWide: (name: string, pixels: number) =>
    `${name} is over the limit of ${pixels} pixels a side. Make a smaller copy.`,
  leftOut: (name: string) =>
    `[${JSON.stringify(name)} is not shown, to keep the request within its limits. Fetch it again if you need it.]`,
  refused: (cause: string) =>
    `The model's provider refused the request, so the images and PDFs so far have been taken out of it. Do without the one at fault, or get at it in another form. The provider said: ${cause}`,
};
