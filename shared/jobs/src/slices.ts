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

const lengthOf = ({ from, to }: Range) => to - from;

/** Moves the later half of the longest part to an empty one, unless it has fewer than `least` items. */
function shareLongest(parts: Range[], empty: Range, least: number): void {
  const longest = parts.reduce((one, other) => (lengthOf(other) > lengthOf(one) ? other : one));
  if (lengthOf(longest) < least) return;
  const { from, to } = longest;
  const middle = Math.floor((from + to) / 2);
  longest.to = middle;
  Object.assign(empty, { from: middle, to });
}

/**
 * Goes through a range in short slices. When one fails, the others stop. Each lane has a part of its own, since
 * neighbouring items share the most work.
 */
export async function runInSlices({ range, firstSize, lanes, run }: Slicing, cancelled: AbortSignal): Promise<void> {
  const edge = (lane: number) => range.from + Math.ceil((lane * lengthOf(range)) / lanes);
  const parts = Array.from({ length: lanes }, (_, lane) => ({ from: edge(lane), to: edge(lane + 1) }));
  let size = Math.min(firstSize, lengthOf(range));
  async function runLane(part: Range, signal: AbortSignal) {
    while (lengthOf(part) > 0) {
      // The last slices are shorter, so that the lanes end together.
      const share = Math.ceil(lanes === 1 ? size : Math.max(0.75 * lengthOf(part), size / 4));
      const slice = { from: part.from, to: Math.min(part.to, part.from + Math.min(size, share)) };
      part.from = slice.to;
      size = nextSize(lengthOf(slice), await run(slice, signal));
      if (lengthOf(part) === 0) shareLongest(parts, part, size / 8);
    }
  }
  await withAbortOnFailure(cancelled, (signal) => Promise.all(parts.map((part) => runLane(part, signal))));
}
