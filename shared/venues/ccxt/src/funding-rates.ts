import type { FundingRate } from '@marketglass/markets/model/market-data';
import type { FundingRate as CcxtFundingRate } from './ccxt.ts';
import type { CcxtMarket } from './markets.ts';
import type { QuoteReader } from './quotes.ts';
import { finiteOrNull, positiveOrNull } from './rows.ts';

/** ccxt's `fundingTimestamp` is the next payment on most exchanges, and the last one or the present on some. */
function toFundingRate(row: CcxtFundingRate, { symbol }: CcxtMarket, asOf: number): FundingRate | undefined {
  const stated = positiveOrNull(row.fundingTimestamp);
  const isPast = stated !== null && stated <= asOf;
  const rate = (isPast ? finiteOrNull(row.nextFundingRate) : null) ?? finiteOrNull(row.fundingRate);
  if (rate === null) return undefined;
  const time = [stated, positiveOrNull(row.nextFundingTimestamp)].find((due) => due !== null && due > asOf) ?? null;
  const intervalHours = positiveOrNull(Number(/^([\d.]+)h$/.exec(row.interval ?? '')?.[1]));
  return { symbol, time, rate, intervalHours };
}

export const fundingRateReader: QuoteReader<CcxtFundingRate, FundingRate> = {
  what: 'funding rates',
  methods: { one: 'fetchFundingRate', many: 'fetchFundingRates' },
  fetchOne: (exchange, symbol) => exchange.fetchFundingRate(symbol),
  fetchMany: (exchange, symbols) => exchange.fetchFundingRates(symbols),
  convert: toFundingRate,
};
