import { Badge } from "./basics.js";

interface Props {
  of: { machine?: { name: string; here?: boolean }; untrusted?: boolean; overruled?: boolean };
}

/** Which machine something is from, in a workspace that syncs. Elsewhere it draws nothing. */
export function Origin({ of: { machine, untrusted, overruled } }: Props) {
  return (
    <>
      {machine && !machine.here && <span class="tag">on {machine.name}</span>}
      {untrusted && <Badge tone="failed" label="untrusted" />}
      {overruled && <Badge tone="attention" label="overruled by a take-over" />}
    </>
  );
}
