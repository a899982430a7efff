import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BODY = "Read the request, do what it asks, and report what you found.\n".repeat(80);

/** Adds skills of 5 KB, no two alike, to the workspace at `root`. */
export function addSkills(root, amount) {
  for (let index = 0; index < amount; index++) {
    const folder = join(root, ".nxs-personas", `skill-${index}`);
    const fields = `name: skill-${index}\ndescription: Answers questions on topic ${index}.\nallowed-tools: Read`;
    mkdirSync(folder);
    writeFileSync(join(folder, "SKILL.md"), `---\n${fields}\n---\n${BODY}`);
  }
}
