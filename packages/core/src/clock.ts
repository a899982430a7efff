/** Time, passed in. Instants are milliseconds since the epoch. */
export interface Clock {
  now(): number;
  /** Calls back once, at or after the instant. Returns a function that cancels the call. */
  at(instant: number, callback: () => void): () => void;
}

/** `setTimeout` fires at once past 24.8 days, and stands still while the machine sleeps. */
const LONGEST_WAIT_MS = 60_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  at(instant, callback) {
    const arm = () =>
      setTimeout(check, Math.max(0, Math.min(instant - Date.now(), LONGEST_WAIT_MS)));
    const check = () => {
      if (Date.now() >= instant) callback();
      else timer = arm();
    };
    let timer: NodeJS.Timeout = arm();
    return () => clearTimeout(timer);
  },
};
