import { workspaceWith } from "../edits/workspace.fixture.js";

export const rule = (subject, body) =>
  `  ${subject}: {verb: review, lifecycle: stable, body: ${JSON.stringify(body)}}`;

/** A workspace whose gateway.yaml has the one workflow `flow`, which starts in the state `a`. */
export async function withFlow(states, { workflow = {}, top = "" } = {}) {
  const flow = { initialState: "a", states: { end: { terminal: true }, ...states }, ...workflow };
  const config = (rest) => ({
    "gateway.yaml": `workflows: ${JSON.stringify({ flow })}\n${rest}\n`,
  });
  const workspace = await workspaceWith(config(top));
  const { workflows } = workspace;
  return {
    ...workspace,
    rewrite: (rest) => workspace.write(config(rest)),
    start: (input, more) => workflows.start({ definitionId: "flow", input, ...more }),
    submit: ({ workflow }, transition, args, more) =>
      workflows.submit({
        workflowId: workflow.id,
        expectedVersion: workflow.version,
        transition,
        arguments: args,
        ...more,
      }),
    get: ({ workflow }, transition) => workflows.get({ workflowId: workflow.id, transition }),
    events: async ({ workflow }) => (await workflows.audit(workflow.id)).events,
  };
}

/** States in which `go` leads from `a` to the end. */
export const oneStep = (transition) => ({
  a: { transitions: { go: { target: "end", ...transition } } },
});

export const expr = (text) => ({ kind: "expr", expr: text });
