import type { IdKind, Ids } from "@troupe/core";

/** Ids that a test can predict: `t_1`, `t_2`, `s_1`, `m_1`, `e_1`, and `nxc_1` for a token. */
export function sequentialIds(): Ids {
  const counts = new Map<IdKind, number>();
  return (kind) => {
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return `${kind === "token" ? "nxc" : kind[0]}_${count}`;
  };
}
