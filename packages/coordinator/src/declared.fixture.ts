export function profile(handle, fields = {}) {
  return {
    handle,
    addressable: { humans: true, personas: "all", external: [] },
    workingTree: "shared",
    declaration: { file: `/team/${handle}/SKILL.md`, hash: `hash-of-${handle}` },
    ...fields,
  };
}

/** A channel as the loader gives it. A step's target is a member without being listed. */
export function channel(name, { members = [], steps = [], ...fields }) {
  return {
    name,
    members: [...new Set([...members, ...steps.map(({ target }) => target)])],
    kind: "group",
    flow: "parallel",
    expects: "all",
    visibility: "requester_only",
    workingTree: "shared",
    preconditions: [],
    steps,
    ...fields,
  };
}
