import { errorMessage, oneLine } from "@troupe/core";
import { z } from "zod";
import { type Backlog, type Entry, titled, unreadable } from "./backlog.js";

const REMEDY = "Give the output of `gh issue list --json number,title,body,labels,url`.";

const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);

/** The URL identifies an issue in a later import, since a number is unique only within its repository. */
const issue = z.object({
  title: z.string().trim().min(1),
  url: z.string().trim().min(1),
  body: z.string().nullish(),
  labels: z.array(label).nullish(),
  state: z.string().nullish(),
});

const TYPES = new Map([
  ["bug", "bug"],
  ["feature", "feature"],
  ["enhancement", "feature"],
]);
const PRIORITY = /^(?:p|priority\W*p?)([0-4])$/;

export function readIssues(text: string): Backlog {
  const { data, error } = z.array(issue).safeParse(parseJson(text));
  if (data) return { entries: data.map(entryOf), warnings: [] };
  const [index, field] = error.issues[0]?.path ?? [];
  if (typeof index !== "number") throw unreadable(`The JSON is not a list. ${REMEDY}`);
  const problem = field ? `has no usable "${String(field)}"` : "is not an object";
  throw unreadable(`Entry ${index + 1} of the JSON ${problem}. ${REMEDY}`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw unreadable(`The text begins as JSON, but is not valid: ${oneLine(errorMessage(error))}.`);
  }
}

function entryOf({ title, url, body, labels, state }: z.infer<typeof issue>): Entry {
  const names = labels?.map((name) => name.trim().toLowerCase()) ?? [];
  const priorities = names.flatMap((name) => PRIORITY.exec(name)?.[1] ?? []).map(Number);
  const source = `Issue: ${url}${labels?.length ? `\nLabels: ${labels.join(", ")}` : ""}`;
  const text = [body?.replace(/\r\n?/g, "\n").trimEnd(), source].filter(Boolean).join("\n\n");
  return {
    key: `issue ${url.toLowerCase()}`,
    where: url,
    ...titled(title, text),
    done: state?.toLowerCase() === "closed",
    type: names.map((name) => TYPES.get(name)).find(Boolean),
    priority: priorities.length > 0 ? Math.min(...priorities) : undefined,
    children: [],
  };
}
