import type { Bars } from '@marketglass/core/bars';
import { defaultFeeOf } from '../../simulation/fees.ts';
import { type FundingCharge, fundingCharges } from '../../simulation/funding.ts';
import type { Market, Study } from '../../simulation/study.ts';
import { TariffFees } from '../../simulation/tariff-fees.ts';

/** One market, ready to be traded. */
export interface Instrument {
  index: number;
  bars: Bars;
  /** The bars at which it is bought. They are `bars` unless the data has an ask. */
  askBars: Bars;
  charges: readonly FundingCharge[];
  /** The fee for a strategy that names none. */
  defaultFee: number;
  /** Where it is set, such a strategy pays this instead. */
  tariffFees: TariffFees | undefined;
  /** How many bars after its signal an order is filled. */
  lag: 0 | 1;
  /** False where orders are filled at a close, which includes a close that stands in for a missing open. */
  fillsAtOpen: boolean;
  lacksOpens: boolean;
  wholeShares: boolean;
  /** The extremes of all the bars, which show at once that most positions cannot be ruined. */
  lowest: number;
  highest: number;
}

function extremesOf({ low, high }: Bars) {
  let lowest = Infinity;
  let highest = -Infinity;
  for (let bar = 0; bar < low.length; bar++) {
    if (low[bar]! < lowest) lowest = low[bar]!;
    if (high[bar]! > highest) highest = high[bar]!;
  }
  return { lowest, highest };
}

export function instrumentOf({ barMs, fill, wholeShares }: Study, market: Market, index: number): Instrument {
  const { bars, lacksOpens = false } = market;
  const { lowest, highest } = extremesOf(bars);
  return {
    index,
    bars,
    askBars: bars.ask ? { ...bars, ...bars.ask } : bars,
    charges: fundingCharges(market, barMs),
    defaultFee: defaultFeeOf(market),
    tariffFees: TariffFees.for(market, barMs),
    lag: fill === 'next_open' ? 1 : 0,
    fillsAtOpen: fill === 'next_open' && !lacksOpens,
    lacksOpens,
    wholeShares,
    lowest,
    highest,
  };
}
