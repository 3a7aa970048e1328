import { DAY, HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { badLimit, badParameter, bitgetRefusal, bitgetReply, marketList, onMarket } from './bitget-markets.ts';
import { numberIn, type SimulatedRoutes, simulatedBars, simulatedPayments } from './series.ts';

/** Whether a bar that opens exactly at `startTime` or `endTime` is served. Bitget's own endpoints seem to differ. */
export interface EdgeRule {
  includesStart: boolean;
  includesEnd: boolean;
}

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
}

function candles({ product, isHistory, hasVolume = true }: CandleEndpoint, edges: EdgeRule) {
  const mostRows = isHistory ? 200 : 1000;
  const isSpotHistory = isHistory && product === 'spot';
  return onMarket(
    ({ asset }, query) => {
      const granularity = query.get('granularity') ?? '';
      const limit = numberIn(query, 'limit', 100);
      if (!SPELLINGS[product].includes(granularity) || (isSpotHistory && !query.has('endTime'))) return badParameter();
      if (!(limit >= 1 && limit <= mostRows)) return badLimit(mostRows);
      const now = Date.now();
      const barMs = parseTimeframe(granularity.replace('utc', '')).ms;
      const start = isSpotHistory ? 0 : numberIn(query, 'startTime', 0);
      const end = numberIn(query, 'endTime', now + 1);
      if (product === 'futures' && start > 0 && end - start > 90 * DAY) {
        return bitgetRefusal('00001', 'startTime and endTime interval cannot be greater than 90 days');
      }
      const reach = isHistory ? Infinity : Math.max(30 * DAY, 1440 * barMs);
      const bars = simulatedBars(asset, {
        barMs,
        from: Math.max(start + Number(!edges.includesStart), now - reach),
        to: Math.min(end - Number(!edges.includesEnd), isHistory ? now - barMs : now),
        limit: product === 'futures' ? Math.min(limit, (90 * DAY) / barMs) : limit,
        keep: 'newest',
        offsetMs: barMs >= 6 * HOUR && !granularity.endsWith('utc') ? -8 * HOUR : 0,
      });
      const isTraded = hasVolume && (query.get('kLineType') ?? 'market').toLowerCase() === 'market';
      const rows = bars.map(([time, open, high, low, close, traded]) => {
        const volume = isTraded ? traded : 0;
        const turnover = Array(product === 'spot' ? 2 : 1).fill((volume * close).toFixed(2));
        return [time, open, high, low, close, volume, ...turnover].map(String);
      });
      return bitgetReply(rows);
    },
    product === 'spot' ? 'SPOT' : undefined,
  );
}

const fundingHistory = onMarket(({ asset, symbol }, query) => {
  const pageSize = numberIn(query, 'pageSize', 20);
  if (pageSize > 100) return badLimit(100);
  const skipped = (numberIn(query, 'pageNo', 1) - 1) * pageSize;
  const page = simulatedPayments(asset, Date.now() - FUNDING_REACH)
    .reverse()
    .slice(skipped, skipped + pageSize);
  return bitgetReply(page.map(({ time, rate }) => ({ symbol, fundingRate: rate.toFixed(6), fundingTime: `${time}` })));
});

/** Bitget's market lists, candles and funding history. */
export function simulatedBitgetCandles(edges: EdgeRule = { includesStart: false, includesEnd: true }): SimulatedRoutes {
  const referencePrices = candles({ product: 'futures', isHistory: true, hasVolume: false }, edges);
  return {
    '/api/v2/spot/public/symbols': () => marketList('SPOT'),
    '/api/v2/mix/market/contracts': (query) => marketList(query.get('productType')),
    '/api/v2/spot/market/candles': candles({ product: 'spot', isHistory: false }, edges),
    '/api/v2/spot/market/history-candles': candles({ product: 'spot', isHistory: true }, edges),
    '/api/v2/mix/market/candles': candles({ product: 'futures', isHistory: false }, edges),
    '/api/v2/mix/market/history-candles': candles({ product: 'futures', isHistory: true }, edges),
    '/api/v2/mix/market/history-mark-candles': referencePrices,
    '/api/v2/mix/market/history-index-candles': referencePrices,
    '/api/v2/mix/market/history-fund-rate': fundingHistory,
  };
}
