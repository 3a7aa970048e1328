import { DAY, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { publicVenue } from '../src/index.ts';

const PERPETUAL = 'BTCUSDT_PERP';
const today = Math.floor(Date.now() / DAY) * DAY;
const lastDays = (days) => ({ symbol: PERPETUAL, start: isoTime(today - days * DAY), end: isoTime(today) });
const timeOf = (raw) => isoTime(Date.parse(raw.timestamp));

testVenueContract(publicVenue('hitbtc'), {
  reads: {
    markets: {
      path: /\/symbol$/,
      rows: rowsAt(),
      isNeverEmpty: true,
      expected: (raw) => ({
        symbol: raw.type === 'spot' ? `${raw.base_currency}USDT` : `${raw.underlying}USDT_PERP`,
        contract_size: 1,
      }),
    },
    tickers: {
      args: { market: 'spot' },
      path: /\/ticker$/,
      rows: rowsAt(),
      isNeverEmpty: true,
      expected: (raw) => ({ last: +raw.last, volume: +raw.volume, quote_volume: +raw.volume_quote }),
    },
    orderBook: {
      args: { symbol: PERPETUAL, depth: 50 },
      path: /\/orderbook\//,
      rows: { ...rowsAt('bid'), read: (text) => JSON.parse(text).bid.slice(0, 50) },
      expected: ([price, size]) => ({ price: +price, quantity: +size }),
    },
    trades: {
      args: { symbol: PERPETUAL, limit: 5 },
      path: /\/trades\//,
      rows: rowsAt(),
      isNeverEmpty: true,
      expected: (raw) => ({ id: String(raw.id), side: raw.side, quantity: +raw.qty }),
    },
    fundingRates: {
      path: /\/futures\/info$/,
      rows: rowsAt(),
      isNeverEmpty: true,
      expected: (raw) => ({ rate: +raw.funding_rate }),
    },
    fundingHistory: {
      args: lastDays(5),
      path: /\/history\/funding$/,
      rows: rowsAt(PERPETUAL),
      isNeverEmpty: true,
      expected: (raw) =>
        Date.parse(raw.timestamp) < today ? { time: timeOf(raw), rate: +raw.funding_rate } : undefined,
      paging: { args: lastDays(80), total: 240 },
    },
    openInterest: {
      args: { symbols: [PERPETUAL, 'ETHUSDT_PERP'] },
      path: /\/futures\/info\//,
      // The reply is the row itself.
      rows: { read: (text) => [JSON.parse(text)], write: (_, rows) => JSON.stringify(rows?.[0]) ?? '' },
      isNeverEmpty: true,
      hasOneRowPerReply: true,
      expected: (raw, { path }) => ({ symbol: path.split('/').at(-1), quantity: +raw.open_interest }),
    },
    candles: {
      args: { symbol: PERPETUAL, timeframe: '1h', start: '2025-01-01', end: '2025-01-02' },
      path: /\/candles\//,
      rows: rowsAt(),
      expected: (raw) =>
        raw.timestamp.startsWith('2025-01-01') ? { time: timeOf(raw), volume: +raw.volume } : undefined,
      paging: { args: { symbol: 'BTC/USDT', timeframe: '1h', start: '2025-01-01', end: '2025-02-20' }, total: 1200 },
    },
  },
  refusals: [
    { status: 200, body: { error: { code: 2001, message: 'No such symbol' } }, code: 'not_found' },
    { status: 200, body: { error: { code: 429, message: 'Too many requests' } }, code: 'rate_limited' },
  ],
});
