import type { Instance } from "./instance.js";

/** Work for the host: once the thread has ended, move the instance on, though nobody is looking. */
export interface WorkflowEffect {
  key: string;
  kind: "take-answer";
  thread: string;
}

/** What an instance still waits for. The outbox is kept equal to this. */
export function owedEffects({ execution }: Instance): WorkflowEffect[] {
  const thread = execution?.thread;
  return thread ? [{ key: `answer:${thread}`, kind: "take-answer", thread }] : [];
}
