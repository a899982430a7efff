import { temporaryFolder } from "@troupe/testing";
import { expect, onTestFinished, test } from "vitest";
import { Site } from "./site.js";

test("a database that appears during a reading is seen by the next one", async () => {
  const folder = temporaryFolder();
  const [reader, writer] = [new Site(folder.path, {}), new Site(folder.path, {})];
  onTestFinished(() => {
    for (const site of [reader, writer]) site.close();
    folder.remove();
  });
  const atFirst = reader.store;
  writer.write(({ blobs }) => blobs.keep("key", () => "content"));
  expect(reader.store).toBe(atFirst);
  await Promise.resolve();
  expect(reader.store.blobs.get("key")).toBe("content");
});
