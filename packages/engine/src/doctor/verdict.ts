import type { Finding } from "../api/doctor.js";

export type Verdict = Omit<Finding, "name">;

export const fine = (msg: string): Verdict => ({ status: "ok", msg, remedy: null });
export const warning = (msg: string, remedy: string): Verdict => ({
  status: "warning",
  msg,
  remedy,
});
export const broken = (msg: string, remedy: string): Verdict => ({ status: "broken", msg, remedy });

/** An error of ours states its cause, and then the next step. */
export function failed({ message }: Error): Verdict {
  const [cause = message, ...advice] = message.split(/(?<=\.) (?=[A-Z])/);
  return broken(cause, advice.join(" ") || "Mend that, and run `nxs doctor` again.");
}
