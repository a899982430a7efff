import { z } from "zod";
import { channelSchema } from "./channels/schema.js";
import { settingsSchema } from "./parse-settings.js";
import { olderSchema, skillSchema } from "./personas/schema.js";
import { gatewaySchema } from "./rules/json-schema.js";

const SCHEMAS: Record<string, [title: string, schema: z.ZodType]> = {
  persona: ["The frontmatter of a persona's SKILL.md", skillSchema],
  "persona-yaml": ["A persona in the older form, <handle>.yaml", olderSchema],
  channel: ["A channel, channels/<name>.yaml", channelSchema],
  gateway: ["Rules, workflows and guards, gateway.yaml", gatewaySchema],
  settings: ["A workspace's settings, nxs.yaml", settingsSchema],
};

/** A JSON Schema for each kind of file, by the name under which it is shipped to editors. */
export function jsonSchemas(): Record<string, object> {
  return Object.fromEntries(
    Object.entries(SCHEMAS).map(([name, [title, schema]]) => [
      `${name}.schema.json`,
      // The output side forbids the keys that the loader warns about, so an editor marks them too.
      { title, ...z.toJSONSchema(schema, { target: "draft-7", io: "output" }) },
    ]),
  );
}
