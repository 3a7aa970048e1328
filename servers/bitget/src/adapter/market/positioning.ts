import { bitgetEndpoint } from '@marketglass/candles/sources/bitget/api';
import type { BitgetMarket } from '@marketglass/candles/sources/bitget/markets';
import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply } from '@marketglass/core/decimal';
import { KEEP } from '@marketglass/exchange/cache';
import type { VenueClient } from '@marketglass/exchange/client';
import { type Listing, wholeListing } from '@marketglass/exchange/listing';
import { epochMs, numeric, optionalNumeric, upperText } from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { readEachSymbol, rowOf } from './by-symbol.ts';
import { futuresTicker, readTicker } from './tickers.ts';

export interface OpenInterest {
  symbol: string;
  market: string;
  /** In the base coin. */
  quantity: number;
  markPrice: number | null;
  value: number | null;
}

const openInterest = bitgetEndpoint(
  'v2/mix/market/open-interest',
  z
    .object({ openInterestList: z.array(z.object({ symbol: upperText, size: numeric })) })
    .transform((data) => data.openInterestList),
  { keepMs: KEEP.live },
);

export const OPEN_INTEREST_ENDPOINTS = [openInterest, futuresTicker];

export function readOpenInterest(client: VenueClient, symbols: readonly string[]): Promise<Listing<OpenInterest>> {
  return readEachSymbol(client, symbols, {
    what: 'Figures',
    kind: 'futures',
    async read(listed) {
      const { symbol, market, productType } = listed;
      const [answer, ticker] = await Promise.all([
        client.read(openInterest, { symbol, productType }),
        readTicker(client, listed),
      ]);
      const quantity = rowOf(answer, listed).data.size;
      const markPrice = ticker.data.markPrice ?? null;
      const value = markPrice && multiply(quantity, markPrice);
      return { data: { symbol, market, quantity, markPrice, value }, asOf: answer.asOf };
    },
  });
}

export interface LongShort {
  time: number;
  long: number;
  short: number;
  ratio: number | null;
}

function ratiosAt(path: string, long: string, short: string, ratio?: string) {
  const row = z
    .record(z.string(), z.unknown())
    .transform((raw): { time: unknown; long: unknown; short: unknown; ratio: unknown } => ({
      time: raw.ts,
      long: raw[long],
      short: raw[short],
      ratio: ratio && raw[ratio],
    }))
    .pipe(z.object({ time: epochMs, long: numeric, short: numeric, ratio: optionalNumeric }))
    .transform((read): LongShort => ({ ...read, ratio: ratio ? read.ratio : divide(read.long, read.short) }));
  return bitgetEndpoint(`v2/mix/market/${path}`, z.array(row), { perSecond: 1, keepMs: KEEP.live });
}

export const RATIO_ENDPOINTS = {
  accounts: ratiosAt('account-long-short', 'longAccountRatio', 'shortAccountRatio', 'longShortAccountRatio'),
  positions: ratiosAt('position-long-short', 'longPositionRatio', 'shortPositionRatio', 'longShortPositionRatio'),
  overall: ratiosAt('long-short', 'longRatio', 'shortRatio', 'longShortRatio'),
  taker_volume: ratiosAt('taker-buy-sell', 'buyVolume', 'sellVolume'),
};

export interface RatioQuery {
  kind: keyof typeof RATIO_ENDPOINTS;
  period: string;
}

export async function readLongShort(
  client: VenueClient,
  { symbol }: BitgetMarket,
  { kind, period }: RatioQuery,
): Promise<Listing<LongShort>> {
  const spelling = kind === 'overall' && period === '1d' ? '1Dutc' : period;
  const { data, asOf } = await client.read(RATIO_ENDPOINTS[kind], { symbol, period: spelling });
  return wholeListing(
    uniqueBy(data, ({ time }) => time),
    asOf,
  );
}
