import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { HOUR, isoTime } from '@marketglass/core/time';
import type { Candles, FundingHistory, Gap } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import type { MarketHistory } from './history.ts';

const ALTERNATIVE = 'pass funding: false to leave funding out';
/** Venues pay at least every eight hours, and may be late in publishing a payment. */
const MAX_TIME_WITHOUT_PAYMENT = 9 * HOUR;

export interface Window {
  start: number;
  end: number;
}

const paysFunding = ({ market }: Market) => market === 'perpetual';

async function readFunding(source: Candles, market: Market, { start, end }: Window): Promise<FundingHistory> {
  if (!source.fundingHistory) throw invalidInput(`The funding of ${market.symbol} cannot be read; ${ALTERNATIVE}.`);
  return source.fundingHistory(market, start, end).catch((error: unknown) => {
    const failure = expectedFailure(error);
    const problem = `The funding history of ${market.symbol} could not be read. ${failure.message}`;
    throw new CodedError(failure.code, `${problem} Or ${ALTERNATIVE}.`, failure);
  });
}

/** The earliest time in `window` from which the funding of all the markets is known. */
export async function fundingKnownFrom(source: Candles, markets: Market[], window: Window): Promise<number> {
  const histories = await Promise.all(markets.filter(paysFunding).map((market) => readFunding(source, market, window)));
  return Math.max(window.start, ...histories.map(({ reachesBackTo }) => reachesBackTo ?? window.start));
}

/** The first stretch in which the market traded for so long without a payment that one must be missing. */
function firstHole(payments: FundingHistory['payments'], held: Window, gaps: readonly Gap[]): Window | undefined {
  const times = [held.start, ...payments.map(({ time }) => time), held.end];
  const tradedTime = ({ start, end }: Window) =>
    gaps.reduce((left, gap) => left - Math.max(0, Math.min(end, gap.end) - Math.max(start, gap.start)), end - start);
  return times
    .map((end, index) => ({ start: times[index - 1] ?? end, end }))
    .filter(({ start, end }) => end - start > MAX_TIME_WITHOUT_PAYMENT)
    .find((stretch) => tradedTime(stretch) > MAX_TIME_WITHOUT_PAYMENT);
}

/** All the funding of the time in which a position can be held, or a refusal. */
export async function fetchFunding(
  source: Candles,
  market: Market,
  held: Window,
  gaps: readonly Gap[],
  isWanted: boolean,
): Promise<Pick<MarketHistory, 'funding' | 'fundingCover'>> {
  if (!paysFunding(market)) return { funding: [], fundingCover: 'none_due' };
  if (!isWanted) return { funding: [], fundingCover: 'left_out' };
  const { payments, reachesBackTo } = await readFunding(source, market, held);
  const lack = `The venue has no funding history of ${market.symbol}`;
  if (reachesBackTo !== null) {
    const problem = `${lack} before ${isoTime(reachesBackTo)}, and the window starts earlier`;
    throw invalidInput(`${problem}. Start there or later, or ${ALTERNATIVE}.`);
  }
  const hole = firstHole(payments, held, gaps);
  if (hole) {
    const problem = `${lack} between ${isoTime(hole.start)} and ${isoTime(hole.end)}`;
    throw invalidInput(`${problem}. Choose a window outside that time, or ${ALTERNATIVE}.`);
  }
  return { funding: payments, fundingCover: 'whole' };
}
