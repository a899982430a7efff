import { z } from "zod";
import type { Checked } from "../problem.js";
import { readYaml } from "../yaml/check.js";
import { hashBody } from "./hash.js";
import type { BodyHashes } from "./hash-file.js";

/** Only the bodies are read, so that a file whose hashes are out of date can be given new ones. */
const bodiesSchema = z.object({ skills: z.record(z.string(), z.object({ body: z.string() })) });

export function parseHashes(text: string): Checked<BodyHashes> {
  const { value, problems } = readYaml(text, bodiesSchema);
  if (!value) return { problems };
  const skills = Object.entries(value.skills);
  return {
    value: skills.map(([subject, { body }]) => ({ subject, hash: hashBody(body) })),
    problems,
  };
}
