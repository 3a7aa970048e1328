import { isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { blinkx } from '../src/index.ts';

/** The instrument list is a CSV file, whose rows are the lines under its header. */
const csvLines = {
  read: (text) => text.split('\n').slice(1),
  write: (text, rows) => [text.split('\n')[0], rows].flat().join('\n'),
};

const order = (raw) => ({ id: raw.order_id, price: raw.price, quantity: raw.quantity, filled: raw.filled_quantity });
const isOpen = ({ status }) => ['OPEN', 'TRIGGER PENDING'].includes(status);

testVenueContract(blinkx, {
  reads: {
    openOrders: { path: /\/orders$/, rows: rowsAt('data'), expected: (raw) => (isOpen(raw) ? order(raw) : undefined) },
    orderHistory: { path: /\/orders$/, rows: rowsAt('data'), expected: order },
    fills: {
      path: /\/trades$/,
      rows: rowsAt('data'),
      expected: (raw) => ({ id: raw.trade_id, price: raw.average_price, quantity: raw.quantity }),
    },
    positions: {
      path: /\/positions$/,
      rows: rowsAt('data', 'net'),
      expected: (raw) => ({
        side: raw.quantity > 0 ? 'long' : 'short',
        quantity: Math.abs(raw.quantity),
        value: Math.abs(raw.quantity) * raw.last_price,
      }),
    },
    balances: {
      path: /\/margins$/,
      rows: rowsAt('data'),
      expected: (raw) => ({
        wallet: raw.enabled ? 'equity' : 'commodity',
        total: raw.net,
        locked: raw.utilised.debits,
      }),
      // The reply is one record with a field for each segment, not a list.
      isIndivisible: true,
      isNeverEmpty: true,
    },
    markets: {
      args: { market: 'spot', query: 'eq' },
      path: /\/instruments\/[NB]SE$/,
      rows: csvLines,
      expected(line) {
        const symbol = line.split(',')[2];
        return symbol.endsWith('-EQ')
          ? { symbol, base: symbol.slice(0, -3), quote: 'INR', contract_size: 1 }
          : undefined;
      },
      isNeverEmpty: true,
    },
    tickers: {
      args: { symbols: ['RELIANCE', 'INFY', 'TCS'] },
      path: /\/quote$/,
      rows: rowsAt('data'),
      expected: (raw) => ({ last: raw.last_price, volume: raw.volume }),
      isNeverEmpty: true,
    },
    candles: {
      args: { symbol: 'INFY', timeframe: '5m', start: '2025-01-06T04:00Z', end: '2025-01-06T06:00Z' },
      path: /\/historical\//,
      rows: rowsAt('data', 'candles'),
      expected: (raw) => ({ time: isoTime(Date.parse(raw[0])), close: raw[4], volume: raw[5] }),
      // These 30 weeks have 150 weekdays of 13 bars each, and 15 August is a holiday.
      paging: { args: { symbol: 'INFY', timeframe: '30m', start: '2025-02-03', end: '2025-09-01' }, total: 149 * 13 },
    },
  },
  refusals: [
    { status: 403, body: { status: 'error', error_type: 'TokenException', message: 'Expired' }, code: 'auth' },
    { status: 200, body: { status: 'error', error_type: 'InputException', message: 'No' }, code: 'invalid_input' },
  ],
});
