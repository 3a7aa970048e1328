import { DAY, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { bybit } from '../src/index.ts';

const rows = rowsAt('result', 'list');
const isInverse = ({ query }) => query.category === 'inverse';
const marketOf = ({ query }) => (query.category === 'spot' ? 'spot' : 'perpetual');

/** The simulated account has two fills a day. */
const today = Math.floor(Date.now() / DAY) * DAY;
const lastDays = (days) => ({ symbol: 'SOL/USDT:USDT', start: isoTime(today - days * DAY), end: isoTime(today) });

testVenueContract(bybit, {
  reads: {
    openOrders: {
      path: /^\/v5\/order\/realtime$/,
      rows,
      expected: (raw, request) => ({
        id: raw.orderId,
        market: marketOf(request),
        quantity: isInverse(request) ? raw.qty / raw.price : +raw.qty,
      }),
    },
    fills: {
      args: lastDays(2),
      path: /execution\/list$/,
      rows,
      expected: (raw) =>
        raw.execType === 'Funding' ? undefined : { id: raw.execId, quantity: +raw.execQty, fee: +raw.execFee },
      paging: { args: lastDays(10), total: 20 },
    },
    positions: {
      path: /position\/list$/,
      rows,
      expected: (raw, request) => ({
        symbol: raw.symbol,
        side: raw.side === 'Buy' ? 'long' : 'short',
        quantity: isInverse(request) ? raw.size / raw.markPrice : +raw.size,
      }),
    },
    balances: {
      path: /wallet-balance$/,
      rows: rowsAt('result', 'list', '0', 'coin'),
      expected: (raw) => ({ wallet: 'unified', asset: raw.coin, total: +raw.walletBalance }),
    },
    equity: {
      path: /wallet-balance$/,
      rows: rowsAt('result', 'list', '0', 'coin'),
      expected: (raw) => ({ wallet: 'unified', asset: raw.coin, quantity: +raw.equity }),
    },
    ledger: {
      args: { start: isoTime(today - 2 * DAY), end: isoTime(today) },
      path: /\/transaction-log$/,
      rows,
      expected: (raw) =>
        Object.entries({ realized_pnl: +raw.cashFlow, funding: +raw.funding, fee: -raw.fee })
          .filter(([, amount]) => amount)
          .map(([type, amount]) => ({ time: isoTime(+raw.transactionTime), wallet: 'unified', type, amount })),
      // A day has three funding payments, two fees and a profit, and 20 days have one deposit.
      paging: { args: { start: isoTime(today - 20 * DAY), end: isoTime(today) }, total: 20 * 6 + 1 },
    },
    keyPermissions: { path: /query-api$/, field: rowsAt('result', 'readOnly'), tradingValue: 0 },
    markets: {
      path: /instruments-info$/,
      rows,
      isNeverEmpty: true,
      expected: (raw, request) => ({
        symbol: raw.symbol,
        market: marketOf(request),
        base: raw.baseCoin,
        quote: raw.quoteCoin,
        settle: raw.settleCoin ?? null,
        contract_size: 1,
      }),
    },
    tickers: {
      path: /tickers$/,
      rows,
      isNeverEmpty: true,
      expected: (raw, request) => ({
        symbol: raw.symbol,
        market: marketOf(request),
        last: +raw.lastPrice,
        volume: +(isInverse(request) ? raw.turnover24h : raw.volume24h),
      }),
    },
    fundingRates: {
      path: /tickers$/,
      rows,
      isNeverEmpty: true,
      expected: (raw) => ({ symbol: raw.symbol, rate: +raw.fundingRate }),
    },
    candles: {
      args: { symbol: 'BTC/USD:BTC', timeframe: '1h', start: '2025-01-01', end: '2025-01-02' },
      path: /kline$/,
      rows,
      expected: (raw) => ({ time: isoTime(+raw[0]), close: +raw[4], volume: +raw[6], quote_volume: +raw[5] }),
      paging: { args: { symbol: 'BTC/USDT', timeframe: '10m', start: '2025-01-01', end: '2025-01-06' }, total: 720 },
    },
  },
  refusals: [
    { status: 200, body: { retCode: 10003, retMsg: 'API key is invalid.', result: {} }, code: 'auth' },
    { status: 200, body: { retCode: 10005, retMsg: 'Permission denied.', result: {} }, code: 'permission' },
    { status: 200, body: { retCode: 10016, retMsg: 'Server error.', result: {} }, code: 'venue_unavailable' },
  ],
});
