import { DAY, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { okx } from '../src/index.ts';

const rows = rowsAt('data');
const daysAgo = (days) => isoTime(Date.now() - days * DAY).slice(0, 10);

/** In coins: 0.01 BTC a contract, 10 USD a contract on the inverse one, and otherwise one coin. */
function inCoins(instId, size, price) {
  if (instId === 'ETH-USD-SWAP') return (Math.abs(size) * 10) / price;
  return Math.abs(size) * (instId === 'BTC-USDT-SWAP' ? 0.01 : 1);
}

testVenueContract(okx, {
  reads: {
    markets: {
      args: { market: 'futures' },
      path: /\/instruments$/,
      rows,
      expected: (raw) => ({ symbol: raw.instId, settle: raw.settleCcy, contract_size: raw.ctVal * raw.ctMult }),
    },
    tickers: {
      path: /\/tickers$/,
      rows,
      expected: (raw) => ({ symbol: raw.instId, volume: Number(raw.instType === 'SPOT' ? raw.vol24h : raw.volCcy24h) }),
    },
    fundingRates: {
      path: /\/funding-rate$/,
      rows,
      expected: (raw) => ({ symbol: raw.instId, rate: Number(raw.fundingRate) }),
    },
    candles: {
      args: { symbol: 'BTC-USDT-SWAP', timeframe: '6h', start: '2025-01-01', end: '2025-01-03' },
      path: /candles$/,
      rows,
      expected: (raw) => ({ time: isoTime(Number(raw[0])), close: Number(raw[4]), volume: Number(raw[6]) }),
      paging: { args: { symbol: 'BTC-USDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-15' }, total: 336 },
    },
    balances: {
      path: /\/account\/balance$/,
      rows: rowsAt('data', '0', 'details'),
      expected: (raw) => ({ wallet: 'trading', asset: raw.ccy, total: Number(raw.cashBal) }),
    },
    equity: {
      path: /\/account\/balance$/,
      rows: rowsAt('data', '0', 'details'),
      expected: (raw) => ({ wallet: 'trading', asset: raw.ccy, quantity: Number(raw.eq) }),
    },
    ledger: {
      args: { start: daysAgo(4), end: daysAgo(2) },
      path: /\/bills-archive$/,
      rows,
      expected: (raw) =>
        Object.entries({ [raw.type === '8' ? 'funding' : 'realized_pnl']: Number(raw.pnl), fee: Number(raw.fee) })
          .filter(([, amount]) => amount)
          .map(([type, amount]) => ({ time: isoTime(Number(raw.ts)), wallet: 'trading', type, amount })),
      // A day has three funding payments, two fees and a profit.
      paging: { args: { start: daysAgo(55), end: daysAgo(25) }, total: 30 * 6 },
    },
    keyPermissions: { path: /\/config$/, field: rowsAt('data', '0', 'perm'), tradingValue: 'read_only,trade' },
    positions: {
      path: /\/account\/positions$/,
      rows,
      expected: (raw) => ({
        symbol: raw.instId,
        side: raw.pos > 0 ? 'long' : 'short',
        quantity: inCoins(raw.instId, raw.pos, raw.markPx),
      }),
    },
    openOrders: {
      path: /\/orders-pending$/,
      rows,
      expected: (raw) => ({ id: raw.ordId, quantity: inCoins(raw.instId, raw.sz, raw.px) }),
    },
    fills: {
      args: { market: 'futures' },
      path: /\/fills-history$/,
      rows,
      expected: (raw) => ({ id: raw.billId, quantity: Number(raw.fillSz), fee: -raw.fee }),
      paging: { args: { market: 'futures', start: daysAgo(70) }, total: 120 },
    },
  },
  refusals: [
    { status: 401, body: { code: '50119', msg: "API key doesn't exist", data: [] }, code: 'auth' },
    { status: 200, body: { code: '50011', msg: 'Rate limit reached.', data: [] }, code: 'rate_limited' },
  ],
});
