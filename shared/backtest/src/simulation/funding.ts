import { closeOf, type Moment, openOf } from './moment.ts';
import { firstFrom, type Market } from './study.ts';

export interface FundingCharge {
  /** The first moment at or after the funding time. A position opened before it and not closed before it pays. */
  due: Moment;
  /** The bar whose closing equity first shows it. */
  bar: number;
  /** What one unit held long pays. */
  perUnit: number;
}

export function fundingCharges({ bars, funding }: Market, barMs: number): FundingCharge[] {
  return funding.flatMap(({ time, rate }) => {
    const latest = firstFrom(bars.time, time + 1) - 1;
    if (latest < 0) return [];
    const age = time - bars.time[latest]!;
    // Where no bar holds the funding time, the last price before it stands in for that bar's open.
    if (age >= barMs) {
      const due = age === barMs ? closeOf(latest) : openOf(latest + 1);
      return { due, bar: latest + 1, perUnit: bars.close[latest]! * rate };
    }
    const followsAtOnce = bars.time[latest - 1]! + barMs >= time;
    const due = age > 0 ? closeOf(latest) : followsAtOnce ? closeOf(latest - 1) : openOf(latest);
    return { due, bar: latest, perUnit: bars.open[latest]! * rate };
  });
}
