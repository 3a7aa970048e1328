import { uniqueBy } from '@marketglass/core/collections';
import { HOUR, SECOND } from '@marketglass/core/time';
import type { FundingHistory } from '@marketglass/exchange/model/candles';

export type Payment = FundingHistory['payments'][number];

const LONGEST_USUAL_INTERVAL = 8 * HOUR;

/** Each time once, oldest first. */
export function mergePayments(...lists: (readonly Payment[])[]): Payment[] {
  return uniqueBy(lists.flat(), ({ time }) => time).sort((a, b) => a.time - b.time);
}

/** The part of `known`, which is all that the venue has from `start` on, that falls from `start` to `end` inclusive. */
export function fundingBetween(known: readonly Payment[], start: number, end: number): FundingHistory {
  const [first, second] = known;
  const interval = first && second ? second.time - first.time : LONGEST_USUAL_INTERVAL;
  const earliest = first?.time ?? Math.min(end, Date.now());
  const mayLackSome = earliest - Math.min(interval, LONGEST_USUAL_INTERVAL) > start;
  return {
    payments: known.filter(({ time }) => time >= start && time <= end),
    reachesBackTo: mayLackSome ? earliest : null,
  };
}

/** Venues stamp a payment some milliseconds after the hour on which it falls due. */
export function paymentAt(stamp: number, rate: number): Payment {
  return { time: stamp - (stamp % SECOND), rate };
}
