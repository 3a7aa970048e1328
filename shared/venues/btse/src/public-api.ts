import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { SECOND } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { epochMs, nonZeroNumeric, numeric, optionalText } from '@marketglass/gate/reply-fields';
import { candleRow } from '@marketglass/markets/candles/rows';
import { paymentAt } from '@marketglass/markets/funding';
import type { Market } from '@marketglass/markets/model/market';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';

/** `symbol` is the spelling of orders and positions, such as BTC-PERP. */
export interface BtseCandleMarket extends Market {
  /** The spelling of the market-data routes, such as BTC-PERP-USDT. */
  id: string;
  /** The coin as wallets name it: SATS, where the market trades lots of K_SATS. */
  coin: string;
  /** Base coin in one contract. Null on spot. */
  contractSize: number | null;
}

export function marketData<Data>(path: string, data: z.ZodType<Data>, keepMs = 0): Endpoint<Data> {
  const reply = z.object({ data }).transform((body) => body.data as Data);
  return { api: 'btse', method: 'GET', path: `/public-api/market/v1/${path}`, perSecond: 15, reply, keepMs };
}

/** K_SATS-USD is priced for a thousand SATS, so it is not the market SATS/USD. */
const IN_LOTS = /^[KMB]_/;

const marketRow = z
  .object({
    symbol: z.string(),
    type: z.string(),
    tradeCurrency: optionalText,
    baseCurrency: z.string(),
    quoteCurrency: z.string(),
    contractSize: nonZeroNumeric,
    active: z.boolean().nullish(),
    becomeInactiveTime: nonZeroNumeric,
  })
  .transform((row): BtseCandleMarket => {
    const isSpot = row.type === 'Spot';
    const [baseInSymbol = row.baseCurrency] = row.symbol.split('-');
    return {
      id: row.symbol,
      symbol: isSpot ? row.symbol : (row.tradeCurrency ?? row.symbol),
      market: isSpot ? 'spot' : row.type === 'FuturesPerpetual' ? 'perpetual' : 'future',
      base: IN_LOTS.test(baseInSymbol) ? baseInSymbol : row.baseCurrency,
      baseInSymbol,
      coin: row.baseCurrency.replace(IN_LOTS, ''),
      quote: row.quoteCurrency,
      settle: isSpot ? null : row.quoteCurrency,
      listedAt: null,
      isTrading: row.active ?? undefined,
      delistedAt: row.becomeInactiveTime,
      contractSize: row.contractSize,
    };
  });

const klineRow = candleRow.transform((candle) => candle.with(0, candle[0] * SECOND) as typeof candle);
const paymentRow = z
  .object({ timestamp: epochMs, rate: numeric })
  .transform((row) => paymentAt(row.timestamp, row.rate));

export const btseMarkets = marketData('markets', z.object({ symbols: z.array(marketRow) }), KEEP.markets);
export const btseKlines = marketData('klines', z.array(klineRow));
export const btseRecentFunding = marketData('recentFundingHistory', z.array(paymentRow), KEEP.live);

export const BTSE_SOURCE_ENDPOINTS = [btseMarkets, btseKlines, btseRecentFunding];
const BTSE_BASE_URL = { variable: 'BTSE_API_BASE_URL', default: 'https://api.btse.com' };

const refusal = z.object({ success: z.literal(false), code: z.unknown().optional(), msg: z.unknown().optional() });

/** What BTSE's own codes mean, on every route. */
export const BTSE_FAILURES = new Map<string, ErrorCode>([
  ['-2', 'invalid_input'],
  ['-7', 'auth'],
  ['-11', 'venue_unavailable'],
  ['-7006', 'not_found'],
  ['303', 'rate_limited'],
  ['10002', 'auth'],
  ['10010004', 'invalid_input'],
]);

function readFailure({ json, status }: Reply): CodedError | undefined {
  const { data: body } = refusal.safeParse(json);
  const code = BTSE_FAILURES.get(String(body?.code)) ?? (status === 200 ? 'bad_reply' : undefined);
  return body && code && new CodedError(code, `BTSE refused the request: ${quote(`${body.msg} (code ${body.code})`)}.`);
}

export const btsePublicApi: CcxtApi = {
  id: 'btse',
  name: 'BTSE',
  baseUrl: BTSE_BASE_URL,
  endpoints: BTSE_SOURCE_ENDPOINTS,
  rateWindows: [{ weight: 25, seconds: 1 }],
  readFailure,
  loadExchange: async () => (await import('./ccxt.ts')).btse,
  locate: ({ path }) => ({ path: path.slice(1), section: ['public'] }),
};
