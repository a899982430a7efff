import { age } from "@troupe/core";
import type { ChildView, InstanceSummary, InstanceView, WorkflowLink } from "@troupe/engine";
import {
  bold,
  cyan,
  dim,
  indent,
  lines,
  oneLine,
  paragraphs,
  type Text,
  table,
  yellow,
} from "../terminal/text.js";
import { hints } from "./hint.js";

export function renderInstance(view: InstanceView): Text {
  const { context, parent, children = [] } = view;
  const values = Object.entries(context)
    .filter(([key]) => key !== "_subworkflow_wait")
    .map(([key, value]) => indent(oneLine(`${key}: ${JSON.stringify(value)}`, 200)));
  return paragraphs([
    lines([heading(view), ...(parent ? [["Child of ", heading(parent)]] : [])]),
    ...goal(view),
    ...section("Context", values),
    ...offers(view),
    ...standing(view, view),
    ...explained(view),
    ...children.flatMap((child) => [
      ["Waits for ", heading(child)],
      ...goal(child),
      ...offers(child),
      ...standing(child, view),
    ]),
  ]);
}

type Shown = Omit<ChildView, "parentId">;

function heading({ workflow, result }: Pick<Shown, "workflow" | "result">): Text {
  const { id, definitionId, state, version } = workflow;
  return [bold(id), `  ${definitionId}: ${state}, ${result.status} `, dim(`(version ${version})`)];
}

function goal({ guidance }: Shown): Text[] {
  const texts = [guidance.goal, guidance.instructions];
  return section(
    "Goal",
    texts.flatMap((text) => (text ? indent(text) : [])),
  );
}

function offers({ workflow, guidance, links }: Shown): Text[] {
  const refs = [guidance, ...links.map((link) => link.guidance)].flatMap(({ refs }) => refs);
  const reads = [...new Set(refs.map(({ subject }) => subject))].map((subject) =>
    cyan(indent(`nxs workflow read ${workflow.id} ${subject}`)),
  );
  // A decision rests on these, so they are shown whole.
  const presented = new Map(links.flatMap(({ presents }) => Object.entries(presents ?? {})));
  return [
    ...[...presented].flatMap(([path, value]) =>
      section(path, [indent(typeof value === "string" ? value : JSON.stringify(value, null, 2))]),
    ),
    ...section("Rules", reads),
    ...section(
      "Moves",
      links.flatMap((link) => [move(link), ...options(link)]),
    ),
  ];
}

function options({ choices }: WorkflowLink): Text[] {
  return (choices?.options ?? []).map(({ value, title }) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [`    ${oneLine(text)}`, title === text ? "" : dim(`  ${oneLine(title, 200)}`)];
  });
}

function section(title: string, rows: Text[]): Text[] {
  return rows.length > 0 ? [lines([title, ...rows])] : [];
}

function move({ args, actor, inputSchema, choices }: WorkflowLink): Text {
  const properties = typeof inputSchema === "object" ? inputSchema.properties : undefined;
  const keys = Object.keys(properties ?? {})
    .filter((key) => key !== choices?.field)
    .map((key) => `${JSON.stringify(key)}: …`);
  const command = [
    `nxs workflow submit ${args.workflowId} ${args.transition}`,
    `--expected-version ${args.expectedVersion}`,
    ...(choices ? ["--choice …"] : []),
    ...(keys.length > 0 ? [`--arguments '{${keys.join(", ")}}'`] : []),
  ];
  return [cyan(indent(command.join(" "))), actor === "agent" ? "" : dim(`  # ${actor}`)];
}

function standing({ workflow, result }: Shown, { error, children = [] }: InstanceView): Text[] {
  const { executing, halted, reason, message = "" } = result;
  if (reason) return [lines([yellow(`Failed: ${reason}`), indent(message)])];
  if (children.some(({ parentId }) => parentId === workflow.id)) return [];
  if (executing) {
    const { transition, thread } = executing;
    return [
      lines([`The executor of ${transition} is at work.`, ...(thread ? [hints.wait(thread)] : [])]),
    ];
  }
  if (!halted || halted.message === error?.message) return [];
  return [lines([yellow(`Halted: ${halted.code}`), indent(halted.message)])];
}

function explained({ explanation }: InstanceView): Text[] {
  if (!explanation) return [];
  const { transition, allowed, reasons } = explanation;
  const rows = reasons.map(({ code, message }) => indent(`${code}: ${message}`));
  return [lines([`${transition} ${allowed ? "may fire." : "may not fire:"}`, ...rows])];
}

export function renderInstances(instances: InstanceSummary[], now: number): Text {
  if (instances.length === 0) return "No workflow has been started.";
  const hasChildren = instances.some(({ parent_id }) => parent_id);
  const rows = instances.map(({ workflow, result, updated_at, parent_id }) => [
    workflow.id,
    oneLine(workflow.definitionId),
    oneLine(workflow.state),
    result.halted ? `halted (${result.halted.code})` : result.status,
    `${age(updated_at, now)} ago`,
    ...(hasChildren ? [parent_id ?? ""] : []),
  ]);
  const titles = ["INSTANCE", "WORKFLOW", "STATE", "STATUS", "CHANGED"];
  return table(hasChildren ? [...titles, "CHILD OF"] : titles, rows);
}
