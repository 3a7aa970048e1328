import { DAY, isoTime, SECOND } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { kraken } from '../src/index.ts';

const daysAgo = (days) => isoTime(Date.now() - days * DAY).slice(0, 10);
const isInverse = (raw) => raw.symbol.startsWith('PI_');

/** An empty page of trades or ledger rows must also count none. */
function counted(name) {
  const { read, write } = rowsAt('result', name);
  return {
    read,
    write: (text, rows) => write(rows?.length === 0 ? text.replace(/"count":\d+/, '"count":0') : text, rows),
  };
}

function holdingOf(raw) {
  const asset = { '2140.5000': 'USD', '0.0600000000': 'BTC', '12.4000000000': 'SOL' }[raw.balance];
  return { wallet: asset === 'SOL' ? 'earn' : 'spot', asset };
}

/** A fee is an entry of its own, except on a withdrawal or a reward. */
function entriesOf(raw) {
  const asset = { ZUSD: 'USD', XXBT: 'BTC', 'SOL.S': 'SOL' }[raw.asset];
  const type = { margin: 'realized_pnl', rollover: 'fee', staking: 'other' }[raw.type] ?? raw.type;
  const entry = { time: isoTime(raw.time * SECOND), wallet: asset === 'SOL' ? 'earn' : 'spot', asset, type };
  if (['withdrawal', 'other'].includes(type)) return { ...entry, amount: raw.amount - raw.fee };
  return [
    { ...entry, amount: +raw.amount },
    { ...entry, type: 'fee', amount: -raw.fee },
  ].filter(({ amount }) => amount);
}

testVenueContract(kraken, {
  reads: {
    markets: {
      args: { market: 'futures' },
      path: /\/instruments$/,
      rows: rowsAt('instruments'),
      expected: (raw) => ({ symbol: raw.symbol, settle: isInverse(raw) ? 'BTC' : 'USD', contract_size: 1 }),
    },
    tickers: {
      args: { market: 'futures' },
      path: /\/tickers$/,
      rows: rowsAt('tickers'),
      expected: (raw) => ({ symbol: raw.symbol, volume: isInverse(raw) ? raw.vol24h / raw.vwap24h : raw.vol24h }),
      isNeverEmpty: true,
    },
    fundingRates: {
      path: /\/tickers$/,
      rows: rowsAt('tickers'),
      expected: (raw) => ({ symbol: raw.symbol, rate: raw.relativeFundingRate }),
      isNeverEmpty: true,
    },
    candles: {
      args: { symbol: 'BTC/USD', timeframe: '1h', limit: 24, start: daysAgo(3), end: daysAgo(2) },
      path: /\/OHLC$/,
      rows: rowsAt('result', 'XXBTZUSD'),
      expected: ([time, , , , close, , volume]) =>
        time * SECOND < Date.parse(daysAgo(2))
          ? { time: isoTime(time * SECOND), close: Number(close), volume: Number(volume) }
          : undefined,
    },
    balances: {
      path: /\/BalanceEx$/,
      rows: rowsAt('result'),
      expected: (raw) => ({ ...holdingOf(raw), total: Number(raw.balance) }),
    },
    equity: {
      path: /\/BalanceEx$/,
      rows: rowsAt('result'),
      expected: (raw) => ({ ...holdingOf(raw), quantity: Number(raw.balance) }),
    },
    ledger: {
      args: { start: daysAgo(26), end: daysAgo(2), limit: 1000 },
      path: /\/Ledgers$/,
      rows: counted('ledger'),
      expected: entriesOf,
      // Every third day has a purchase (two sides and a fee) and a futures round trip (two fees and a profit).
      paging: { args: { start: daysAgo(160), end: daysAgo(70) }, total: 30 * 6 },
    },
    keyPermissions: {
      path: /\/GetApiKeyInfo$/,
      field: rowsAt('result', 'permissions'),
      tradingValue: ['modify-trades'],
    },
    positions: {
      path: /\/openpositions$/,
      rows: rowsAt('openPositions'),
      expected: (raw) => (isInverse(raw) ? undefined : { symbol: raw.symbol, side: raw.side, quantity: raw.size }),
    },
    openOrders: {
      path: /\/openorders$/,
      rows: rowsAt('openOrders'),
      expected: (raw) => ({ id: raw.order_id, quantity: raw.unfilledSize / (isInverse(raw) ? raw.limitPrice : 1) }),
    },
    fills: {
      args: { market: 'spot' },
      path: /\/TradesHistory$/,
      rows: counted('trades'),
      expected: (raw) => ({
        id: `T${raw.ordertxid.slice(1, -3)}0${raw.ordertxid.slice(-2)}`,
        quantity: Number(raw.vol),
      }),
      paging: { args: { market: 'spot', start: daysAgo(200) }, total: 60 },
    },
  },
  refusals: [{ status: 401, body: { error: ['EAPI:Invalid key'] }, code: 'auth' }],
});
