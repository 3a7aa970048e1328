import { isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { binance } from '../src/index.ts';

testVenueContract(binance, {
  reads: {
    markets: {
      path: /exchangeInfo$/,
      rows: rowsAt('symbols'),
      expected: (raw) => ({
        symbol: raw.symbol,
        market: raw.contractType ? 'perpetual' : 'spot',
        base: raw.baseAsset,
        quote: raw.quoteAsset,
        settle: raw.contractType ? 'USDT' : null,
        contract_size: 1,
      }),
    },
    candles: {
      args: { symbol: 'BTC/USDT:USDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-02' },
      path: /klines$/,
      rows: rowsAt(),
      expected: (raw) => ({ time: isoTime(raw[0]), close: +raw[4], volume: +raw[5], quote_volume: +raw[7] }),
      paging: { args: { symbol: 'BTC/USDT', timeframe: '10m', start: '2025-01-01', end: '2025-01-06' }, total: 720 },
    },
  },
  refusals: [
    { status: 400, body: { code: -1121, msg: 'Invalid symbol.' }, code: 'not_found' },
    { status: 418, body: { code: -1003, msg: 'Way too many requests' }, code: 'rate_limited' },
  ],
});
