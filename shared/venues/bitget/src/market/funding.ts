import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import type { VenueClient } from '@marketglass/gate/client';
import { epochMs, nonZeroNumeric, optionalNumeric, present, upperText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { fundingBetween } from '@marketglass/markets/funding';
import { knownRates, type StatedRate } from '@marketglass/markets/known-rates';
import { gather, type Listing } from '@marketglass/markets/listing';
import type { FundingRate } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { CATEGORY_NAMES, COIN_MARGINED, marketWord, PRODUCT_TYPES, type ProductType } from '../categories.ts';
import { publicEndpoint } from '../endpoint.ts';
import { presentAmount } from '../fields.ts';
import { readEachSymbol, rowOf } from './by-symbol.ts';
import { readPayments } from './funding-payments.ts';
import type { BitgetMarket } from './markets.ts';

const INTERVAL_HOURS = [1, 2, 4, 8];
const DEFAULT_HISTORY_MS = 30 * DAY;

const rateRow = z.object({
  symbol: upperText,
  fundingRate: presentAmount,
  fundingRateInterval: present(nonZeroNumeric),
  nextUpdate: nonZeroNumeric.pipe(epochMs.nullable() as z.ZodType<number | null, number | null>),
  minFundingRate: optionalNumeric,
  maxFundingRate: optionalNumeric,
});

const ratesAt = (path: string) => publicEndpoint(path, rowsOf(rateRow), { keepMs: KEEP.live });
const currentFunding = ratesAt('v2/mix/market/current-fund-rate');
const coinMarginedFunding = ratesAt('v3/market/current-fund-rate');

export const FUNDING_RATE_ENDPOINTS = [currentFunding, coinMarginedFunding];

function requirePerpetual({ market, symbol }: BitgetMarket): void {
  if (market !== 'perpetual') throw invalidInput(`${symbol} is a dated future, and only perpetuals pay funding.`);
}

async function readRates(client: VenueClient, productType: ProductType | undefined, only?: string) {
  const answer = await (productType === COIN_MARGINED
    ? client.read(coinMarginedFunding, { category: productType, symbol: only })
    : client.read(currentFunding, { productType, symbol: only }));
  const listing = listingOf(answer, 'Bitget', 'funding rates');
  const items = listing.items.flatMap(({ symbol, fundingRate: rate, ...row }): StatedRate[] => {
    if (marketWord(productType ?? '', symbol) !== 'perpetual') return [];
    const extra = { min_rate: row.minFundingRate, max_rate: row.maxFundingRate };
    return [{ symbol, time: row.nextUpdate, rate, intervalHours: row.fundingRateInterval, extra }];
  });
  return knownRates({ ...listing, items }, 'Bitget');
}

/** The rates to be paid next: of the symbols given, or else of every perpetual. */
export function readFundingRates(client: VenueClient, symbols?: readonly string[]): Promise<Listing<FundingRate>> {
  if (symbols) {
    return readEachSymbol(client, symbols, {
      what: 'Funding rates',
      kind: 'futures',
      async read(market) {
        requirePerpetual(market);
        const { items, asOf } = await readRates(client, market.productType, market.symbol);
        return rowOf({ data: items, asOf }, market);
      },
    });
  }
  return gather(
    PRODUCT_TYPES.map((productType) => ({
      name: `${CATEGORY_NAMES[productType]} funding rates`,
      load: () => readRates(client, productType),
    })),
  );
}

/** Bitget changes a contract's interval at times, so each payment's is the time since the one before. */
export async function readFundingHistory(
  client: VenueClient,
  runtime: Runtime,
  market: BitgetMarket,
  span: { start?: number; end?: number },
): Promise<Listing<FundingRate>> {
  const end = Math.min(span.end ?? Infinity, client.clock.now());
  const start = span.start ?? end - DEFAULT_HISTORY_MS;
  if (start >= end) throw invalidInput('start must be in the past and before end.');
  requirePerpetual(market);
  const known = await readPayments(client, runtime, market, { start: start - DAY, end });
  const rates = known.map(({ time, rate }, index): FundingRate => {
    const hours = Math.round((time - (known[index - 1]?.time ?? 0)) / HOUR);
    const intervalHours = INTERVAL_HOURS.includes(hours) ? hours : market.fundingHours;
    return { symbol: market.symbol, time, rate, intervalHours };
  });
  const { reachesBackTo } = fundingBetween(known, start, end, client.clock.now());
  return {
    items: rates.filter(({ time }) => time !== null && time >= start && time < end),
    asOf: client.clock.now(),
    complete: reachesBackTo === null,
    warnings: reachesBackTo === null ? [] : [`Bitget gave no funding history before ${isoTime(reachesBackTo)}.`],
  };
}
