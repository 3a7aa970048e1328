import type { Bars } from '@marketglass/core/bars';
import { barOf, closeOf, type Moment, openOf } from '../../simulation/moment.ts';
import type { ExitReason } from '../../simulation/trade.ts';
import type { Settings } from '../settings.ts';
import type { Instrument } from './instrument.ts';

export interface StopExit {
  moment: Moment;
  /** Before slippage. */
  price: number;
  reason: ExitReason;
}

/** 100 × 1.1 is just above 110 in binary, yet a high of 110 must reach a target of 10%. */
export const PRICE_TOLERANCE = 1e-14;

/** Where a bar with no recorded open most likely opened: at the last close, or as near to it as its range allows. */
function likelyOpen({ high, low, close }: Bars, bar: number): number {
  return Math.min(high[bar]!, Math.max(low[bar]!, close[bar - 1]!));
}

/** The first bar from `from` on with a price that is not strictly between the two levels, or else `to`. */
function firstOutside({ open, high, low }: Bars, floor: number, ceiling: number, from: number, to: number): number {
  let bar = from;
  while (bar < to && low[bar]! > floor && high[bar]! < ceiling && open[bar]! > floor && open[bar]! < ceiling) bar++;
  return bar;
}

/** Finds where a stop or a target ends a position. Prices are multiplied by the side, so a short reads as a long. */
export class Stops {
  readonly #bidBars: Bars;
  readonly #askBars: Bars;
  readonly #stop: number;
  readonly #target: number;
  readonly #trails: boolean;
  /** Whether an open beyond the target comes before a stop within the same bar. */
  readonly #opensFirst: boolean;
  readonly #lacksOpens: boolean;

  static for(instrument: Instrument, settings: Settings): Stops | undefined {
    const hasAny = settings.stop_loss_pct + settings.trailing_stop_pct + settings.take_profit_pct > 0;
    return hasAny ? new Stops(instrument, settings) : undefined;
  }

  private constructor({ bars, askBars, fillsAtOpen, lacksOpens }: Instrument, settings: Settings) {
    this.#bidBars = bars;
    this.#askBars = askBars;
    this.#lacksOpens = lacksOpens;
    this.#stop = (settings.stop_loss_pct || settings.trailing_stop_pct || Infinity) / 100;
    this.#target = (settings.take_profit_pct || Infinity) / 100;
    this.#trails = settings.trailing_stop_pct > 0;
    this.#opensFirst = fillsAtOpen;
  }

  /** The first exit after the fill at `entered` and not after `until`. `side` is 1 or -1. */
  find(side: number, price: number, entered: Moment, until: Moment): StopExit | undefined {
    // A short ends with a buy, so its levels are met by the ask.
    const bars = side > 0 ? this.#bidBars : this.#askBars;
    const { open, high, low } = bars;
    const favourable = side > 0 ? high : low;
    const adverse = side > 0 ? low : high;
    const trails = this.#trails;
    const opensFirst = this.#opensFirst;
    const lacksOpens = this.#lacksOpens;
    const stopReason = trails ? 'trailing_stop' : 'stop_loss';
    const stopShare = 1 - side * this.#stop;
    const slack = price * PRICE_TOLERANCE;
    const target = side * price * (1 + side * this.#target);
    let best = side * price;
    let stop = best * stopShare;
    const end = barOf(until) + 1;
    for (let bar = barOf(entered + 1); bar < end; bar++) {
      // Nothing happens until a price meets the stop or the target, or a new best that would move a trailing stop.
      const floor = stop + slack;
      const ceiling = trails ? Math.min(best, target - slack) : target - slack;
      bar = side > 0 ? firstOutside(bars, floor, ceiling, bar, end) : firstOutside(bars, -ceiling, -floor, bar, end);
      if (bar === end) break;
      const opening = side * (lacksOpens ? likelyOpen(bars, bar) : open[bar]!);
      if (opening <= stop + slack) return this.#atOpen(bars, bar, stopReason);
      const opensOnTarget = opening >= target - slack;
      if (opensFirst) {
        if (opensOnTarget) return this.#atOpen(bars, bar, 'take_profit');
        if (openOf(bar) === until) break;
        if (trails && opening > best) {
          best = opening;
          stop = best * stopShare;
        }
      }
      if (side * adverse[bar]! <= stop + slack) return { moment: closeOf(bar), price: side * stop, reason: stopReason };
      if (opensOnTarget) return this.#atOpen(bars, bar, 'take_profit');
      const reach = side * favourable[bar]!;
      if (reach >= target - slack) return { moment: closeOf(bar), price: side * target, reason: 'take_profit' };
      if (trails && reach > best) {
        best = reach;
        stop = best * stopShare;
      }
    }
    return undefined;
  }

  /** After a gap, a missing open could be anywhere in the range, so the close that stands in for it is the fill. */
  #atOpen(bars: Bars, bar: number, reason: ExitReason): StopExit {
    const { open, close } = bars;
    const carriesOn = this.#lacksOpens && likelyOpen(bars, bar) === close[bar - 1];
    return { moment: openOf(bar), price: carriesOn ? close[bar - 1]! : open[bar]!, reason };
  }
}
