// A candle does not show the order of its prices. Wherever that matters, these rules take the worse case.
import type { Tick } from '../prices/source.ts';
import { type PaperOrder, signOf } from './model.ts';
import { bestFor, isWithinLimit, priceFor, worstFor } from './order-book.ts';

/** Orders that share this close the same position, as a stop and a target do. */
export const exitNameOf = ({ state: { terms } }: PaperOrder) => `${terms.side} ${terms.product}`;

interface StopOutcome {
  /** Null where the stop has triggered but stays open. */
  price: number | null;
  /** Whether another order of the candle's prices would have given a better result. */
  isWorseCase: boolean;
}

/** What becomes of a stop that a candle's range triggers. `reachesTarget` says that the candle also reached its target. */
export function stopInCandle(stop: PaperOrder, candle: Tick, reachesTarget: boolean): StopOutcome {
  const { side, trigger, limit } = stop.state.terms;
  if (isWithinLimit(stop, worstFor(side, candle))) {
    // Where the data has no opens, the whole candle may lie beyond the trigger.
    const sign = signOf(side);
    return { price: sign * Math.max(sign * (trigger ?? 0), sign * bestFor(side, candle)), isWorseCase: false };
  }
  // The price went past the limit, and may have jumped over it. The order is sure to fill only if the price came back.
  const cameBack = isWithinLimit(stop, reachesTarget ? bestFor(side, candle) : priceFor(side, candle));
  return { price: cameBack ? limit : null, isWorseCase: true };
}
