import { errorMessage, mcpName } from "@troupe/core";
import type { ExtraTool } from "../turn/turn.js";
import { inputSchemaOf, isObject } from "./input-schema.js";

/** A server's tool as a session stores it. `tool` is the server's own name for it. */
export type McpToolListing = Omit<ExtraTool, "call"> & {
  server: string;
  tool: string;
  /** For each property that was renamed for the model, the server's own name. */
  renamed?: Record<string, string>;
};

export interface ToolList {
  /** In order of name, so that two sessions of a persona share their prompt's cache. */
  tools: McpToolListing[];
  /** What was repaired or left out. A fault with a `name` concerns only the personas that are granted that tool. */
  faults: { name?: string; msg: string }[];
}

type Page = Record<string, unknown>;
type Declared = Page & { name: string };

const MOST_PAGES = 100;

/** A fault in one tool affects only that tool. Unused fields, such as `outputSchema`, are not read. */
export async function listTools(
  server: string,
  pageAt: (cursor: string | undefined) => Promise<Page>,
  describe: (text: string) => string,
): Promise<ToolList> {
  const { entries, isWhole } = await readPages(pageAt);
  const named = entries.filter(hasName);
  const faults: ToolList["faults"] = [];
  if (!isWhole) faults.push({ msg: `only ${MOST_PAGES} pages of ${server}'s tools were read` });
  if (named.length < entries.length) faults.push({ msg: `${server} lists a tool with no name` });

  const byName = new Map<string, McpToolListing>();
  // If two names collide, the tool whose name needs no change wins, wherever it is in the list.
  const isChanged = ({ name }: Declared) => Number(/[^\w-]/.test(name));
  for (const declared of named.sort((a, b) => isChanged(a) - isChanged(b))) {
    const name = mcpName(server, declared.name);
    const holder = byName.get(name)?.tool;
    if (holder === declared.name) continue;
    try {
      if (holder) throw new Error(`${JSON.stringify(holder)} has the same name for a model`);
      const { listing, repairs } = listingOf(server, declared, describe);
      byName.set(name, listing);
      if (repairs) faults.push({ name, msg: `the input of ${name} was repaired: ${repairs}` });
    } catch (error) {
      const tool = JSON.stringify(declared.name);
      faults.push({ name, msg: `${server}'s tool ${tool} is left out: ${errorMessage(error)}` });
    }
  }
  return { tools: [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), faults };
}

async function readPages(pageAt: (cursor: string | undefined) => Promise<Page>) {
  const pages: unknown[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; pages.length < MOST_PAGES; ) {
    const { tools, nextCursor } = await pageAt(cursor);
    pages.push(tools ?? []);
    if (!nextCursor || typeof nextCursor !== "string" || cursors.has(nextCursor)) {
      return { entries: pages.flat(), isWhole: true };
    }
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  return { entries: pages.flat(), isWhole: false };
}

const hasName = (entry: unknown): entry is Declared =>
  isObject(entry) && typeof entry.name === "string" && entry.name !== "";

function listingOf(server: string, declared: Declared, describe: (text: string) => string) {
  const { name, description, title, inputSchema, execution } = declared;
  if (isObject(execution) && execution.taskSupport === "required") {
    throw new Error("it runs only as a task, which is not supported");
  }
  const { schema, renamed, dropped } = inputSchemaOf(inputSchema);
  const renamings = Object.entries(renamed).map(([to, own]) => `${JSON.stringify(own)} is ${to}`);
  const text = [description, title].find((each) => typeof each === "string" && each.trim());
  const listing: McpToolListing = {
    name: mcpName(server, name),
    description: describe(String(text ?? name)),
    inputSchema: schema,
    server,
    tool: name,
    ...(renamings.length > 0 && { renamed }),
  };
  const repairs = [...renamings, ...dropped.map((keyword) => `an invalid ${keyword} is left out`)];
  return { listing, repairs: repairs.join(", ") };
}
