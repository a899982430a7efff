import { expect, onTestFinished } from "vitest";
import { startRig } from "../rig.mjs";

/** A rig that ends with the test. */
export async function testRig(files, script) {
  const rig = await startRig(files, script);
  onTestFinished(async () => {
    await rig.close();
    expect(rig.server.problems).toEqual([]);
  });
  return rig;
}

/** A response that the model keeps back until `open` is called. */
export function gate(response) {
  let open;
  const opened = new Promise((resolve) => {
    open = () => resolve(response);
  });
  return { opened, open };
}
