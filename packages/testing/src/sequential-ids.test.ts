import { expect, test } from "vitest";
import { sequentialIds } from "./index.js";

test("counts each kind of id on its own", () => {
  const ids = sequentialIds();
  expect(["thread", "session", "token", "thread"].map(ids)).toEqual(["t_1", "s_1", "nxc_1", "t_2"]);
});
