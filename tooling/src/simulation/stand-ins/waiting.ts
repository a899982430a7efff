import type { Call } from "@troupe/engine/internals";

const LOOK_MS = 300;

/** A host that is up is reached directly, so nobody ever listens on a socket. */
export const nudge = async () => undefined;

export async function* watch({ site: { clock }, host }: Call) {
  for (;;) {
    yield (await host.attend()).obstacle;
    await new Promise<void>((resolve) => clock.at(clock.now() + LOOK_MS, resolve));
  }
}
