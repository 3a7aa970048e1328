import { DAY, isoTime, SECOND } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { coinbase } from '../src/index.ts';

const daysAgo = (days) => isoTime(Date.now() - days * DAY).slice(0, 10);
const sizeOf = ({ product_id }) => (product_id.endsWith('-CDE') ? { B: 0.01, E: 0.1 }[product_id[0]] : 1);
const products = { path: /\/products$/, rows: rowsAt('products') };

/** An empty page of transactions must also be the last. */
const data = rowsAt('data');
const transactions = {
  read: data.read,
  write: (text, rows) =>
    data.write(rows?.length === 0 ? rowsAt('pagination', 'next_uri').write(text, null) : text, rows),
};

testVenueContract(coinbase, {
  reads: {
    markets: {
      ...products,
      expected: (raw) => ({ symbol: raw.product_id, contract_size: sizeOf(raw) }),
      isNeverEmpty: true,
    },
    tickers: {
      ...products,
      expected: (raw) => ({ symbol: raw.product_id, volume: raw.volume_24h * sizeOf(raw) }),
      isNeverEmpty: true,
    },
    fundingRates: {
      ...products,
      expected: ({ product_id, future_product_details: { funding_rate } }) =>
        funding_rate && { symbol: product_id, rate: Number(funding_rate) },
    },
    candles: {
      args: { symbol: 'BTC/USD:USD', timeframe: '1h', limit: 24, start: daysAgo(3), end: daysAgo(2) },
      path: /\/candles$/,
      rows: rowsAt('candles'),
      expected: ({ start, close, volume }) =>
        start * SECOND >= Date.parse(daysAgo(3)) && start * SECOND < Date.parse(daysAgo(2))
          ? { time: isoTime(start * SECOND), close: Number(close), volume: volume * 0.01 }
          : undefined,
    },
    balances: {
      path: /brokerage\/accounts$/,
      rows: rowsAt('accounts'),
      expected: (raw) => ({
        wallet: 'spot',
        asset: raw.currency,
        total: Number(raw.available_balance.value) + Number(raw.hold.value),
      }),
    },
    equity: {
      path: /brokerage\/accounts$/,
      rows: rowsAt('accounts'),
      expected: (raw) => ({
        wallet: 'spot',
        asset: raw.currency,
        quantity: Number(raw.available_balance.value) + Number(raw.hold.value),
      }),
    },
    ledger: {
      args: { start: daysAgo(60), end: daysAgo(2), limit: 1000 },
      // The dollar wallet.
      path: /-0+\/transactions$/,
      rows: transactions,
      expected: (raw) => ({
        time: isoTime(Date.parse(raw.created_at)),
        type: { advanced_trade_fill: 'trade', fiat_deposit: 'deposit', fiat_withdrawal: 'withdrawal' }[raw.type],
        asset: 'USD',
        amount: Number(raw.amount.amount),
      }),
      // Each of 120 fills has two sides and a fee, and there are six other movements.
      paging: { args: { start: daysAgo(200), end: daysAgo(-1) }, total: 120 * 3 + 6 },
    },
    keyPermissions: { path: /\/key_permissions$/, field: rowsAt('can_trade'), tradingValue: true },
    positions: {
      path: /\/positions$/,
      rows: rowsAt('positions'),
      expected: (raw) => ({
        symbol: raw.product_id,
        side: raw.side.toLowerCase(),
        quantity: raw.number_of_contracts * sizeOf(raw),
      }),
    },
    openOrders: {
      path: /\/batch$/,
      rows: rowsAt('orders'),
      expected: (raw) => ({
        id: raw.order_id,
        quantity: Object.values(raw.order_configuration)[0].base_size * sizeOf(raw),
      }),
    },
    fills: {
      path: /\/fills$/,
      rows: rowsAt('fills'),
      expected: (raw) => ({ id: raw.entry_id, quantity: raw.size / (raw.size_in_quote ? raw.price : 1) }),
      paging: { args: { start: daysAgo(200) }, total: 120 },
    },
  },
  refusals: [{ status: 429, body: { errors: [{ id: 'rate_limit_exceeded' }] }, code: 'rate_limited' }],
});
