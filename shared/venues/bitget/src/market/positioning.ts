import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import type { VenueClient } from '@marketglass/gate/client';
import { epochMs, numeric, upperText } from '@marketglass/gate/reply-fields';
import { type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { COIN_MARGINED } from '../categories.ts';
import { coinsAt } from '../coin-margined.ts';
import { publicEndpoint } from '../endpoint.ts';
import { NO_DATA, venueCodeOf } from '../failures.ts';
import { readEachSymbol, rowOf } from './by-symbol.ts';
import type { BitgetMarket } from './markets.ts';
import { CONTRACT_TICKER_ENDPOINTS, readTicker } from './tickers.ts';

interface OpenInterest {
  symbol: string;
  market: string;
  /** In the base coin. */
  quantity: number | null;
  markPrice: number | null;
  value: number | null;
}

const openInterest = publicEndpoint(
  'v2/mix/market/open-interest',
  z
    .object({ openInterestList: z.array(z.object({ symbol: upperText, size: numeric })) })
    .transform((data) => data.openInterestList),
  { keepMs: KEEP.live },
);

const coinMarginedOpenInterest = publicEndpoint(
  'v3/market/open-interest',
  z
    .object({ list: z.array(z.object({ symbol: upperText, openInterest: numeric })) })
    .transform((data) => data.list.map((row) => ({ symbol: row.symbol, size: row.openInterest }))),
  { keepMs: KEEP.live },
);

export const OPEN_INTEREST_ENDPOINTS = [openInterest, coinMarginedOpenInterest, ...CONTRACT_TICKER_ENDPOINTS];

export function readOpenInterest(client: VenueClient, symbols: readonly string[]): Promise<Listing<OpenInterest>> {
  return readEachSymbol(client, symbols, {
    what: 'Figures',
    kind: 'futures',
    async read(listed) {
      const { symbol, market, productType } = listed;
      const isInUsd = productType === COIN_MARGINED;
      const [answer, ticker] = await Promise.all([
        isInUsd
          ? client.read(coinMarginedOpenInterest, { symbol, category: productType })
          : client.read(openInterest, { symbol, productType }),
        readTicker(client, listed),
      ]);
      const { size } = rowOf(answer, listed).data;
      const markPrice = ticker.data.markPrice ?? null;
      const quantity = isInUsd ? coinsAt(markPrice, size) : size;
      const value = isInUsd ? size : markPrice && multiply(size, markPrice);
      return { data: { symbol, market, quantity, markPrice, value }, asOf: answer.asOf };
    },
  });
}

interface LongShort {
  time: number;
  long: number;
  short: number;
  ratio: number | null;
}

/** The reply's own ratio is a hundredth of the true one, so the ratio is worked out from the two shares. */
function ratiosAt(path: string, long: string, short: string) {
  const row = z
    .record(z.string(), z.unknown())
    .transform((raw): { time: unknown; long: unknown; short: unknown } => ({
      time: raw.ts,
      long: raw[long],
      short: raw[short],
    }))
    .pipe(z.object({ time: epochMs, long: numeric, short: numeric }))
    .transform((read): LongShort => ({ ...read, ratio: divide(read.long, read.short) }));
  return publicEndpoint(`v2/mix/market/${path}`, z.array(row), { perSecond: 1, keepMs: KEEP.live });
}

export const RATIO_ENDPOINTS = {
  accounts: ratiosAt('account-long-short', 'longAccountRatio', 'shortAccountRatio'),
  positions: ratiosAt('position-long-short', 'longPositionRatio', 'shortPositionRatio'),
  overall: ratiosAt('long-short', 'longRatio', 'shortRatio'),
  taker_volume: ratiosAt('taker-buy-sell', 'buyVolume', 'sellVolume'),
};

export interface RatioQuery {
  kind: keyof typeof RATIO_ENDPOINTS;
  period: string;
}

export async function readLongShort(
  client: VenueClient,
  { symbol, base, productType }: BitgetMarket,
  { kind, period }: RatioQuery,
): Promise<Listing<LongShort>> {
  if (productType === COIN_MARGINED) {
    throw invalidInput(`${symbol} is coin-margined, and the ratio routes do not cover those. Try ${base}/USDT:USDT.`);
  }
  const spelling = kind === 'overall' && period === '1d' ? '1Dutc' : period;
  try {
    const { data, asOf } = await client.read(RATIO_ENDPOINTS[kind], { symbol, period: spelling });
    return wholeListing(
      uniqueBy(data, ({ time }) => time),
      asOf,
    );
  } catch (error) {
    if (venueCodeOf(error) !== NO_DATA) throw error;
    const cause = `Bitget lists ${symbol} but has no ${kind} figures for it. Some markets never have any, and others lack them at times.`;
    return withGap(wholeListing([], client.clock.now()), cause);
  }
}
