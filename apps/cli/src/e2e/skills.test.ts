import { expect, test } from "vitest";
import { startProject } from "./project.fixture.js";

test("nxs skills searches and shows the file that --config names", async () => {
  const rule = "skills: {review.code: {verb: review, lifecycle: stable, body: Look twice.}}";
  const { json, run } = await startProject({ files: { "other.yaml": rule } });
  const config = ["--config", "other.yaml"];
  const { items } = await json("nxs", ["skills", "search", 'look "', ...config]);
  expect(items).toMatchObject([{ item: { id: "review.code", kind: "guidance" } }]);
  const { stdout } = await run("nxs", ["skills", "show", "review.code", ...config]);
  expect(stdout).toMatch(/^review\.code\n.*\nsha256:\w{64}\n\nLook twice\.\n$/);
});
