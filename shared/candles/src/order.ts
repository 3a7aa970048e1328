import { nextBreak } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import { allocate, type Draft, type DraftBars, type DraftField, Tally } from './draft.ts';

interface Ordered {
  bars: DraftBars;
  repeats: Tally;
  /** The rows ran neither oldest first nor newest first. */
  shuffled: boolean;
}

function conflict({ rows, bars, symbol }: Draft, first: number, second: number, field: DraftField) {
  const a = Math.min(first, second);
  const b = Math.max(first, second);
  const owner = symbol === undefined ? '' : ` of ${quote(symbol, 40)}`;
  const values = `${field.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)} (${bars[field][a]} and ${bars[field][b]})`;
  const clash = `are both at ${isoTime(bars.time[a] ?? 0)} but differ in ${values}`;
  return invalidInput(`Rows ${rows[a]} and ${rows[b]}${owner} ${clash}. Remove the wrong one.`);
}

function alwaysRises(time: Float64Array): boolean {
  for (let at = 1; at < time.length; ) {
    const step = (time[at] ?? 0) - (time[at - 1] ?? 0);
    if (!(step > 0)) return false;
    at = nextBreak(time, at + 1, step);
  }
  return true;
}

/** Oldest first, with identical rows merged. With `keepRepeats`, rows at one time stay in the order they happened. */
export function inTimeOrder(draft: Draft, keepRepeats: boolean): Ordered {
  const source = draft.bars;
  const time = source.time.subarray(0, draft.length);
  if (alwaysRises(time)) {
    const bars = allocate(draft.length, draft.fields);
    for (const field of draft.fields) bars[field].set(source[field].subarray(0, draft.length));
    return { bars, repeats: new Tally(), shuffled: false };
  }
  const rising = time.every((value, at) => at === 0 || value >= (time[at - 1] ?? 0));
  const falling = !rising && time.every((value, at) => at === 0 || value <= (time[at - 1] ?? 0));
  const order = new Uint32Array(draft.length).map((_, at) => (falling ? draft.length - 1 - at : at));
  if (!rising && !falling) order.sort((a, b) => (time[a] ?? 0) - (time[b] ?? 0) || a - b);

  const repeats = new Tally();
  let kept = 0;
  for (const at of order) {
    const previous = order[kept - 1];
    if (keepRepeats || previous === undefined || time[previous] !== time[at]) {
      order[kept++] = at;
      continue;
    }
    const differing = draft.fields.find((field) => !Object.is(source[field][previous], source[field][at]));
    if (differing) throw conflict(draft, previous, at, differing);
    repeats.add(draft.rows[Math.max(previous, at)] ?? 0);
  }
  const bars = allocate(kept, draft.fields);
  for (const field of draft.fields) {
    const from = source[field];
    const to = bars[field];
    for (let at = 0; at < kept; at++) to[at] = from[order[at] ?? 0] ?? Number.NaN;
  }
  return { bars, repeats, shuffled: !rising && !falling };
}
