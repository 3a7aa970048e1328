import { DAY, isoTime } from '@marketglass/core/time';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { binance } from '../src/index.ts';
import { createSimulator } from '../src/simulator/index.ts';

/** The simulated account has two futures fills a day. */
const today = Math.floor(Date.now() / DAY) * DAY;
const lastDays = (days) => ({ symbol: 'BTC/USDT:USDT', start: isoTime(today - days * DAY), end: isoTime(today) });

const spotRows = (figure) => ({
  path: /^\/api\/v3\/account$/,
  rows: rowsAt('balances'),
  expected: (raw) =>
    raw.asset === 'LDUSDT' ? undefined : { wallet: 'spot', asset: raw.asset, [figure]: +raw.free + +raw.locked },
});

/** A day with more than a page of income, since the simulator's own history never fills one. */
const BUSY_DAY = today - 60 * DAY;
const BUSY_INCOME = Array.from({ length: 1002 }, (_, index) => {
  const time = BUSY_DAY + index;
  return {
    symbol: 'BTCUSDT',
    incomeType: 'COMMISSION',
    income: '-1',
    asset: 'USDT',
    time,
    tranId: `${time}`,
    tradeId: '',
  };
});

function withBusyDay() {
  const simulator = createSimulator();
  function venue(request) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== '/fapi/v1/income' || +searchParams.get('startTime') !== BUSY_DAY) return simulator.venue(request);
    const [page, limit] = ['page', 'limit'].map((name) => +searchParams.get(name));
    return Response.json(BUSY_INCOME.slice((page - 1) * limit, page * limit));
  }
  return { ...simulator, venue };
}

const busyBinance = { ...binance, loadSimulator: async () => ({ createSimulator: withBusyDay }) };

testVenueContract(busyBinance, {
  reads: {
    openOrders: {
      args: { market: 'spot' },
      path: /^\/api\/v3\/openOrders$/,
      rows: rowsAt(),
      expected: (raw) => ({ id: String(raw.orderId), market: 'spot', quantity: +raw.origQty, price: +raw.price }),
    },
    fills: {
      args: lastDays(2),
      path: /userTrades$/,
      rows: rowsAt(),
      expected: (raw) => ({ id: String(raw.id), quantity: +raw.qty, fee: +raw.commission }),
      paging: { args: lastDays(20), total: 40 },
    },
    positions: {
      path: /^\/fapi.*positionRisk$/,
      rows: rowsAt(),
      expected: (raw) => ({
        symbol: raw.symbol,
        side: raw.positionAmt > 0 ? 'long' : 'short',
        quantity: Math.abs(raw.positionAmt),
      }),
    },
    balances: spotRows('total'),
    equity: spotRows('quantity'),
    ledger: {
      args: { start: isoTime(today - 2 * DAY), end: isoTime(today) },
      path: /^\/fapi.*income$/,
      rows: rowsAt(),
      expected: (raw) => ({
        time: isoTime(raw.time),
        type: { COMMISSION: 'fee', REALIZED_PNL: 'realized_pnl', FUNDING_FEE: 'funding' }[raw.incomeType],
        wallet: 'usd_m_futures',
        asset: raw.asset,
        symbol: raw.symbol,
        amount: +raw.income,
      }),
      paging: { args: { start: isoTime(BUSY_DAY), end: isoTime(BUSY_DAY + DAY) }, total: BUSY_INCOME.length },
      standingWarnings: [
        "Binance gives spot trades and fees only by symbol. Those outside the held coins' markets (BTCUSDT, ETHUSDT) are missing.",
        "Binance's fiat, P2P, Pay, Convert, Earn and loan records are not read.",
      ],
    },
    keyPermissions: { path: /apiRestrictions$/, field: rowsAt('enableSpotAndMarginTrading'), tradingValue: true },
    markets: {
      path: /^\/[fd]?api.*exchangeInfo$/,
      rows: rowsAt('symbols'),
      isNeverEmpty: true,
      expected: (raw) => ({
        symbol: raw.symbol,
        market: raw.contractType ? 'perpetual' : 'spot',
        base: raw.baseAsset,
        quote: raw.quoteAsset,
        settle: raw.marginAsset ?? null,
        contract_size: raw.contractSize ?? 1,
      }),
    },
    tickers: {
      args: { market: 'futures' },
      path: /24hr$/,
      rows: rowsAt(),
      expected: (raw) => ({ symbol: raw.symbol, last: +raw.lastPrice, volume: +(raw.baseVolume ?? raw.volume) }),
      isNeverEmpty: true,
    },
    fundingRates: {
      path: /premiumIndex$/,
      rows: rowsAt(),
      expected: (raw) => ({ symbol: raw.symbol, rate: +raw.lastFundingRate }),
      isNeverEmpty: true,
    },
    candles: {
      args: { symbol: 'BTCUSD_PERP', timeframe: '1h', start: '2025-01-01', end: '2025-01-02' },
      path: /klines$/,
      rows: rowsAt(),
      expected: (raw) => ({ time: isoTime(raw[0]), close: +raw[4], volume: +raw[7], quote_volume: raw[5] * 100 }),
      paging: { args: { symbol: 'BTC/USDT', timeframe: '10m', start: '2025-01-01', end: '2025-01-06' }, total: 720 },
    },
  },
  refusals: [
    { status: 400, body: { code: -1121, msg: 'Invalid symbol.' }, code: 'not_found' },
    { status: 401, body: { code: -2015, msg: 'Invalid API-key, IP, or permissions for action.' }, code: 'auth' },
    { status: 403, body: 'Request blocked', code: 'rate_limited' },
    { status: 418, body: { code: -1003, msg: 'Way too many requests' }, code: 'rate_limited' },
  ],
});
