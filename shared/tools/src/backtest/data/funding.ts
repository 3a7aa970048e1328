import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import type { Candles, FundingHistory } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import type { MarketHistory } from './history.ts';

const ALTERNATIVE = 'pass funding: false to leave funding out';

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

/** All the funding of the time in which a position can be held, or a refusal. */
export async function fetchFunding(
  source: Candles,
  market: Market,
  held: Window,
  isWanted: boolean,
): Promise<Pick<MarketHistory, 'funding' | 'fundingCover'>> {
  if (!paysFunding(market)) return { funding: [], fundingCover: 'none_due' };
  if (!isWanted) return { funding: [], fundingCover: 'left_out' };
  const { payments, reachesBackTo } = await readFunding(source, market, held);
  if (reachesBackTo === null) return { funding: payments, fundingCover: 'whole' };
  const problem = `The venue has no funding history of ${market.symbol} before ${isoTime(reachesBackTo)}`;
  throw invalidInput(`${problem}, and the window starts earlier. Start there or later, or ${ALTERNATIVE}.`);
}
