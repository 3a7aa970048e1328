import { DAY, HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import {
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';
import { COIN_MARGINED } from '../categories.ts';
import {
  badLimit,
  badParameter,
  bitgetRefusal,
  bitgetReply,
  contractList,
  instrumentList,
  onMarket,
  spotList,
} from './markets.ts';

/** Whether a bar that opens exactly at `startTime` or `endTime` is served. */
interface EdgeRule {
  includesStart: boolean;
  includesEnd: boolean;
}

/** These were measured on the v2 history routes and the recent spot route. The others are assumed to match them. */
const HISTORY_EDGES: EdgeRule = { includesStart: true, includesEnd: false };
const RECENT_EDGES: EdgeRule = { includesStart: false, includesEnd: true };

const UTC_SPELLINGS = ['6Hutc', '12Hutc', '1Dutc'];
const SPELLINGS = {
  spot: ['1min', '3min', '5min', '15min', '30min', '1h', '4h', '6h', '12h', '1day', ...UTC_SPELLINGS],
  futures: ['1m', '3m', '5m', '15m', '30m', '1H', '2H', '4H', '6H', '12H', '1D', ...UTC_SPELLINGS],
};
const FUNDING_REACH = 3 * 365 * DAY;

interface CandleEndpoint {
  product: 'spot' | 'futures';
  isHistory: boolean;
  hasVolume?: boolean;
  isV3?: boolean;
}

function candles(
  { product, isHistory, hasVolume = true, isV3 = false }: CandleEndpoint,
  edges = isHistory ? HISTORY_EDGES : RECENT_EDGES,
) {
  const maxHistoryRows = isV3 ? 100 : 200;
  const maxRows = isHistory ? maxHistoryRows : 1000;
  const futuresCategory = isV3 ? COIN_MARGINED : undefined;
  const isSpotHistory = isHistory && product === 'spot';
  return onMarket(
    ({ asset }, query) => {
      const granularity = query.get(isV3 ? 'interval' : 'granularity') ?? '';
      const limit = numberIn(query, 'limit', 100);
      if (!SPELLINGS[product].includes(granularity) || (isSpotHistory && !query.has('endTime'))) return badParameter();
      if (!(limit >= 1 && limit <= maxRows)) return badLimit(maxRows);
      const now = Date.now();
      const barMs = parseTimeframe(granularity.replace('utc', '')).ms;
      const start = isSpotHistory ? 0 : numberIn(query, 'startTime', 0);
      const end = numberIn(query, 'endTime', now + 1);
      if (product === 'futures' && start > 0 && end - start > 90 * DAY) {
        return bitgetRefusal('00001', 'startTime and endTime interval cannot be greater than 90 days');
      }
      const reach = isHistory ? Infinity : Math.max(30 * DAY, 1440 * barMs);
      // A futures history window that ends in the future slides back until it ends on the last closed bar.
      const slide = isHistory && product === 'futures' && end > now ? end - Math.floor(now / barMs) * barMs : 0;
      const bars = simulatedBars(asset, {
        barMs,
        from: Math.max(start - slide + Number(!edges.includesStart), now - reach),
        to: Math.min(end - Number(!edges.includesEnd), isHistory ? now - barMs : now),
        limit: product === 'futures' ? Math.min(limit, (90 * DAY) / barMs) : limit,
        keep: 'newest',
        offsetMs: barMs >= 6 * HOUR && !granularity.endsWith('utc') ? -8 * HOUR : 0,
      });
      const isTraded = hasVolume && (query.get(isV3 ? 'type' : 'kLineType') ?? 'market').toLowerCase() === 'market';
      const rows = bars.map(([time, open, high, low, close, traded]) => {
        const volume = isTraded ? traded : 0;
        const turnover = Array(product === 'spot' ? 2 : 1).fill((volume * close).toFixed(2));
        return [time, open, high, low, close, volume, ...turnover].map(String);
      });
      return bitgetReply(rows);
    },
    product === 'spot' ? 'SPOT' : futuresCategory,
  );
}

/** Newest first. Pages count from 1. */
function fundingPage(asset: SimulatedAsset, pageSize: number, pageNo: number) {
  return simulatedPayments(asset, Date.now() - FUNDING_REACH)
    .reverse()
    .slice((pageNo - 1) * pageSize, pageNo * pageSize);
}

const fundingHistory = onMarket(({ asset, symbol }, query) => {
  const pageSize = numberIn(query, 'pageSize', 20);
  if (pageSize > 100) return badLimit(100);
  const page = fundingPage(asset, pageSize, numberIn(query, 'pageNo', 1));
  return bitgetReply(page.map(({ time, rate }) => ({ symbol, fundingRate: rate.toFixed(6), fundingTime: `${time}` })));
});

const coinMarginedFundingHistory = onMarket(({ asset, symbol }, query) => {
  const pageSize = numberIn(query, 'limit', 200);
  if (pageSize > 200) return badLimit(200);
  const page = fundingPage(asset, pageSize, numberIn(query, 'cursor', 1));
  const resultList = page.map(({ time, rate }) => ({
    symbol,
    fundingRate: rate.toFixed(6),
    fundingRateTimestamp: `${time}`,
  }));
  return bitgetReply({ resultList });
}, COIN_MARGINED);

/** Bitget's market lists, candles and funding history. `edges` replaces every candle route's own rule. */
export function simulatedBitgetCandles(edges?: EdgeRule): SimulatedRoutes {
  const referencePrices = candles({ product: 'futures', isHistory: true, hasVolume: false }, edges);
  return {
    '/api/v2/spot/public/symbols': spotList,
    '/api/v2/mix/market/contracts': contractList,
    '/api/v2/spot/market/candles': candles({ product: 'spot', isHistory: false }, edges),
    '/api/v2/spot/market/history-candles': candles({ product: 'spot', isHistory: true }, edges),
    '/api/v2/mix/market/candles': candles({ product: 'futures', isHistory: false }, edges),
    '/api/v2/mix/market/history-candles': candles({ product: 'futures', isHistory: true }, edges),
    '/api/v2/mix/market/history-mark-candles': referencePrices,
    '/api/v2/mix/market/history-index-candles': referencePrices,
    '/api/v2/mix/market/history-fund-rate': fundingHistory,
    '/api/v3/market/instruments': instrumentList,
    '/api/v3/market/candles': candles({ product: 'futures', isHistory: false, isV3: true }, edges),
    '/api/v3/market/history-candles': candles({ product: 'futures', isHistory: true, isV3: true }, edges),
    '/api/v3/market/history-fund-rate': coinMarginedFundingHistory,
  };
}
