import type { Site } from "../workspace/site.js";
import { bindingOf } from "./binding.js";

/** Keeps a bound workspace in step for as long as the work takes, so that waiting needs no daemon. */
export async function whileVisiting<T>(site: Site, work: () => Promise<T>): Promise<T> {
  if (!bindingOf(site)) return work();
  const { replicate } = await import("./replicate.js");
  const done = new AbortController();
  const quiet = { log() {}, onChange() {}, visiting: true };
  // What keeps it from storing fails the work too, which then says why.
  const visit = replicate(site, { signal: done.signal, ...quiet }).catch(() => {});
  try {
    return await work();
  } finally {
    done.abort();
    await visit;
  }
}
