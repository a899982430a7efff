// What an operation has made and checked, in a few words.

import { count } from "@troupe/core";
import type { ChangeView, CheckView, OperationView } from "@troupe/engine";
import type { Words } from "@troupe/engine/words";
import { useCall } from "../state/live.js";
import { Badge } from "./basics.js";
import { Size } from "./diff.js";
import { statusOfOperation } from "./labels.js";

/** The last run of each check step, which is the one that counts. */
export const lastChecks = ({ checks }: OperationView) => [
  ...new Map(checks.map((check) => [check.step, check])).values(),
];

export function checkWords({ exit_code: code }: CheckView): Words {
  if (code === 0) return { tone: "done", label: "passed" };
  return { tone: "failed", label: code === null ? "was killed" : `exited with ${code}` };
}

export function Checked({ operation }: { operation: OperationView }) {
  return lastChecks(operation).map((check) => {
    const { tone, label } = checkWords(check);
    return <Badge key={check.step} tone={tone} label={`${check.step} ${label}`} />;
  });
}

export function ChangeSize({ files }: Pick<ChangeView, "files">) {
  if (files.length === 0) return null;
  const sum = (side: "added" | "removed") => files.reduce((lines, file) => lines + file[side], 0);
  return (
    <span>
      {count(files.length, "file")} <Size added={sum("added")} removed={sum("removed")} />
    </span>
  );
}

/** The roots of the operations that succeeded although a persona's last command failed. */
export function useLastCommandFailed(operations: OperationView[]): string[] {
  const passed = operations.filter(({ open, result }) => !open && result === "succeeded");
  return useCall("lastCommandFailed", { threads: passed.map(({ root }) => root) }).data ?? [];
}

export function Status({
  of,
  lastCommandFailed,
}: {
  of: OperationView;
  lastCommandFailed: string[];
}) {
  return (
    <span class="facts state">
      <Badge {...statusOfOperation(of)} />
      {lastCommandFailed.includes(of.root) && <LastCommandFailed />}
    </span>
  );
}

/** A failed command does not change the result, as only a declared check can, but a reviewer should know of it. */
export function LastCommandFailed() {
  return <Badge tone="failed" label="a persona's last command failed" />;
}
