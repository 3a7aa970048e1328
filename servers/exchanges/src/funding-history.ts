import { invalidInput } from '@marketglass/core/errors';
import { HOUR, isoTime } from '@marketglass/core/time';
import type { PastFunding } from '@marketglass/markets/capabilities';
import { wholeListing, withGap } from '@marketglass/markets/listing';
import type { Candles } from '@marketglass/markets/model/candles';
import { resolveSpan } from '@marketglass/markets/paging/by-time';
import type { Venue } from '@marketglass/markets/venue';

const DEFAULT_DAYS = 30;
const MAX_INTERVAL_HOURS = 8;
/** These publish only the next rate. */
const WITHOUT_FUNDING_HISTORY = ['coinbase'];

async function readFundingHistory(candles: Candles, query: Parameters<PastFunding['fundingHistory']>[0]) {
  const market = await candles.findMarket(query.symbol, 'futures');
  const { start, end, now } = resolveSpan(query, candles.now(), DEFAULT_DAYS);
  // Reading from one interval earlier gives the first payment its interval too.
  const from = Math.max(0, start - MAX_INTERVAL_HOURS * HOUR);
  const history =
    market.market === 'perpetual' && (await candles.fundingHistory?.(market, from, Math.min(end - 1, now)));
  if (!history) throw invalidInput(`${market.symbol} pays no funding. Name a perpetual.`);
  const { payments, reachesBackTo } = history;
  const rates = payments.map(({ time, rate }, index) => {
    const hours = Math.round((time - (payments[index - 1]?.time ?? -Infinity)) / HOUR);
    return {
      symbol: market.symbol,
      time,
      rate,
      intervalHours: hours > 0 && hours <= MAX_INTERVAL_HOURS ? hours : null,
    };
  });
  const listing = wholeListing(
    rates.filter(({ time }) => time >= start),
    now,
  );
  return reachesBackTo === null || reachesBackTo <= start
    ? listing
    : withGap(listing, `The exchange's funding history starts at ${isoTime(reachesBackTo)}.`);
}

/** Gives a venue the funding history that its candles hold for backtests, unless it has a fuller one of its own. */
export function withFundingHistory(venue: Venue): Venue {
  const { routes } = venue;
  if (routes.fundingHistory || !routes.candles || WITHOUT_FUNDING_HISTORY.includes(venue.id)) return venue;
  return {
    ...venue,
    routes: { ...routes, fundingHistory: routes.candles },
    accounts(runtime) {
      const account = venue.accounts(runtime).get();
      const { candles } = account;
      const extended: typeof account = Object.assign(Object.create(account), {
        fundingHistory: candles && ((query) => readFundingHistory(candles, query)),
      } satisfies Partial<PastFunding>);
      return { get: () => extended, all: () => [extended] };
    },
  };
}
