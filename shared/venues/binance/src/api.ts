import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Endpoint, VenueApi } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { epochMs, nonZeroNumeric, numeric, optionalText } from '@marketglass/gate/reply-fields';
import { candleRowWithQuoteVolume } from '@marketglass/markets/candles/rows';
import { paymentAt } from '@marketglass/markets/funding';
import type { Market } from '@marketglass/markets/model/market';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';

/** From Binance's fee schedule, for an account with no discount. Its API gives fees only to a key. */
const TAKER_FEES = { spot: 0.001, futures: 0.0005 };

const marketRow = z
  .object({
    symbol: z.string(),
    baseAsset: z.string(),
    quoteAsset: z.string(),
    marginAsset: z.string().optional(),
    contractType: z.string().optional(),
    status: optionalText,
    onboardDate: nonZeroNumeric,
    deliveryDate: nonZeroNumeric,
  })
  .transform(
    ({ symbol, baseAsset, quoteAsset, marginAsset, contractType, status, onboardDate, deliveryDate }): Market => ({
      symbol,
      // A dated contract that has settled has an empty contract type.
      market: contractType === undefined ? 'spot' : contractType.includes('PERPETUAL') ? 'perpetual' : 'future',
      base: baseAsset,
      quote: quoteAsset,
      settle: contractType === undefined ? null : (marginAsset ?? quoteAsset),
      contractSize: 1,
      listedAt: onboardDate,
      isTrading: status === null ? undefined : status === 'TRADING',
      // A perpetual is due in the year 2100 until its delisting is announced.
      delistedAt: deliveryDate,
      takerFee: TAKER_FEES[contractType === undefined ? 'spot' : 'futures'],
    }),
  );

const paymentRow = z
  .object({ fundingTime: epochMs, fundingRate: numeric })
  .transform((row) => paymentAt(row.fundingTime, row.fundingRate));

const refusal = z.object({ code: z.number().negative(), msg: z.string() });
const MEANINGS: Record<number, ErrorCode> = { [-1003]: 'rate_limited', [-1121]: 'not_found', [-1122]: 'not_found' };

function readFailure({ json, status }: Reply): CodedError | undefined {
  const { data: body } = refusal.safeParse(json);
  const code = body && (MEANINGS[body.code] ?? (status === 200 ? 'bad_reply' : undefined));
  return code && new CodedError(code, `Binance refused the request: ${quote(body?.msg)} (code ${body?.code}).`);
}

interface Product {
  id: string;
  prefix: string;
  /** The name of its public API in ccxt. */
  section: string;
  baseUrl: VenueApi['baseUrl'];
  /** Binance limits weight, not requests: the weight allowed a second over that of a full page of bars. */
  perSecond: number;
}

function describe({ id, prefix, section, baseUrl, perSecond }: Product, others: Endpoint[] = []) {
  const route = { api: id, method: 'GET', perSecond } as const;
  const exchangeInfo = z.object({ symbols: z.array(marketRow) });
  const markets = { ...route, path: `${prefix}/exchangeInfo`, reply: exchangeInfo, keepMs: KEEP.markets };
  const klines = { ...route, path: `${prefix}/klines`, reply: z.array(candleRowWithQuoteVolume(7)) };
  const api: CcxtApi = {
    id,
    name: 'Binance',
    baseUrl,
    endpoints: [markets, klines, ...others],
    rateWindows: [{ weight: perSecond, seconds: 1 }],
    readFailure,
    loadExchange: async () => (await import('./ccxt.ts')).binance,
    locate: ({ path }) => ({ path: path.slice(prefix.length + 1), section: [section] }),
    urls: (base) => ({ [section]: base + prefix }),
  };
  return { api, markets, klines };
}

export const binanceFunding = {
  api: 'binance-futures',
  method: 'GET',
  path: '/fapi/v1/fundingRate',
  // 500 in five minutes.
  perSecond: 2,
  reply: z.array(paymentRow),
  keepMs: KEEP.live,
} satisfies Endpoint;

export const binanceSpot = describe({
  id: 'binance',
  prefix: '/api/v3',
  section: 'public',
  baseUrl: { variable: 'BINANCE_API_BASE_URL', default: 'https://api.binance.com' },
  perSecond: 50,
});

export const binanceFutures = describe(
  {
    id: binanceFunding.api,
    prefix: '/fapi/v1',
    section: 'fapiPublic',
    baseUrl: { variable: 'BINANCE_FUTURES_BASE_URL', default: 'https://fapi.binance.com' },
    perSecond: 8,
  },
  [binanceFunding],
);
