import type { Series } from '../figure.ts';

/** The places of the first, lowest, highest and last value in each column of pixels, so that no spike is lost. */
export function thin({ time, values }: Omit<Series, 'name'>, x: (time: number) => number): number[][] {
  const runs: number[][] = [];
  const valueAt = (at: number) => values[at] ?? Number.NaN;
  let run: number[] | undefined;
  let broken = false;
  for (let at = 0; at < time.length; ) {
    const column = Math.floor(x(time[at] ?? 0));
    let first = -1;
    let low = -1;
    let high = -1;
    let last = -1;
    do {
      const value = valueAt(at);
      if (!Number.isFinite(value)) broken = true;
      else {
        if (first < 0) {
          first = at;
          low = at;
          high = at;
          if (broken) run = undefined;
        }
        if (value < valueAt(low)) low = at;
        if (value > valueAt(high)) high = at;
        last = at;
        broken = false;
      }
      at++;
    } while (at < time.length && Math.floor(x(time[at] ?? 0)) <= column);
    if (first < 0) continue;
    if (!run) {
      run = [];
      runs.push(run);
    }
    run.push(...new Set([first, low, high, last].sort((a, b) => a - b)));
  }
  return runs;
}
