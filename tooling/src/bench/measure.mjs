const WARM_UP_ROUNDS = 2;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Median milliseconds of each task. They take turns, so a busy moment slows all of them alike. */
export async function measure(tasks, rounds, betweenTasks = async () => {}) {
  const samples = tasks.map(() => []);
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      samples[index].push(performance.now() - start);
      await betweenTasks();
    }
  }
  return samples.map((times) => median(times.slice(WARM_UP_ROUNDS)));
}
