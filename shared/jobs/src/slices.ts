import { withAbortOnFailure } from './abort-on-failure.ts';

/** Items from `from` to before `to`. */
export interface Range {
  from: number;
  to: number;
}

interface SliceCost {
  /** How long the work took, without any wait for a thread. */
  ms: number;
  /** True if the thread first had to be sent the job's data. */
  wasCold: boolean;
}

interface Slicing {
  range: Range;
  /** A guess at how many items make a slice. Later slices are sized by the time that earlier ones took. */
  firstSize: number;
  /** How many slices may run at once. */
  lanes: number;
  run(slice: Range, signal: AbortSignal): Promise<SliceCost>;
}

/** About the longest that another call waits for a thread. */
const SLICE_MS = 10;
/** With more jobs than a thread keeps open, every slice starts cold. Longer slices then spread that cost. */
const COLD_SLICE_MS = 100;
const MAX_GROWTH = 8;

function nextSize(size: number, { ms, wasCold }: SliceCost): number {
  if (wasCold) return ms < COLD_SLICE_MS ? 2 * size : size;
  return Math.ceil(size * Math.min(MAX_GROWTH, SLICE_MS / ms));
}

/** Goes through a range in short slices. When one fails, the others stop. */
export async function runInSlices({ range, firstSize, lanes, run }: Slicing, cancelled: AbortSignal): Promise<void> {
  let next = range.from;
  let size = Math.min(firstSize, range.to - range.from);
  async function runLane(signal: AbortSignal) {
    while (next < range.to) {
      // The last slices are shorter, so that the lanes end together.
      const share = Math.ceil(Math.max((range.to - next) / lanes, size / 4));
      const slice = { from: next, to: Math.min(range.to, next + Math.min(size, share)) };
      next = slice.to;
      size = nextSize(slice.to - slice.from, await run(slice, signal));
    }
  }
  await withAbortOnFailure(cancelled, (signal) => Promise.all(Array.from({ length: lanes }, () => runLane(signal))));
}
