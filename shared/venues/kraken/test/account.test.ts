import { stopCover } from '@marketglass/markets/risk';
import { expect, test } from 'vitest';
import { open, pick } from './harness.ts';

const spot = (result) => ({ error: [], result });
const marginTrade = { pair: 'XXBTZUSD', type: 'buy', vol: '1', vol_closed: '0.5', cost: '40000', margin: '8000' };
const OpenPositions = spot({
  A: { ...marginTrade, value: '45000', net: '+5000' },
  B: { ...marginTrade, vol_closed: '0', cost: '95000', margin: '19000', value: '90000', net: '-5000.5' },
});

function spotOrder(ordertype, descr, rest = {}) {
  const terms = { pair: 'XBTUSD', type: 'sell', ordertype, price2: '0', leverage: 'none', ...descr };
  return { opentm: 1_700_000_000.25, descr: terms, vol: '1.5', vol_exec: '0', ...rest };
}

test('equity reads asset codes and Earn suffixes, takes off credit, and counts each profit once', async () => {
  const held = {
    XXBT: '0.1',
    'XBT.M': '0.2',
    'XBT.F': '0.1',
    'DOT28.S': '7',
    XXDG: '9',
    'ETH2.S': '1',
    XTZ: '3',
    SOL: '0',
  };
  const rows = Object.entries(held).map(([code, balance]) => [code, { balance }]);
  const { read } = await open({
    BalanceEx: spot({ ...Object.fromEntries(rows), ZUSD: { balance: '100', credit: '500', credit_used: '250' } }),
    OpenPositions,
    accounts: {
      accounts: {
        fi_ethusd: {
          type: 'marginAccount',
          currency: 'eth',
          balances: { pi_ethusd: 900, eth: 2 },
          auxiliary: { af: 1, pnl: -0.25, pv: 1.75 },
        },
        flex: { type: 'multiCollateralMarginAccount', currencies: { XBT: { quantity: 0.5 } }, totalUnrealized: -30 },
      },
    },
  });
  expect(pick((await read('equity')).items, 'wallet', 'asset', 'quantity')).toEqual([
    ['spot', 'BTC', 0.1],
    ['earn', 'BTC', 0.3],
    ['earn', 'DOT', 7],
    ['spot', 'DOGE', 9],
    ['earn', 'ETH', 1],
    ['spot', 'XTZ', 3],
    ['spot', 'USD', -150],
    ['margin', 'USD', -0.5],
    ['futures_fi_ethusd', 'ETH', 1.75],
    ['futures_flex', 'BTC', 0.5],
    ['futures_flex', 'USD', -30],
  ]);
});

test('the trades of a margin position are summed, and only a stop on margin covers it', async () => {
  const stop = (leverage, rest) => spotOrder('stop-loss', { price: '70000', leverage }, rest);
  const OpenOrders = spot({ open: { CASH: stop('none'), MARGIN: stop('5:1', { vol: '0.75' }) } });
  const { read } = await open({ OpenPositions, OpenOrders });
  const { items } = await read('positions', { symbol: 'XBTUSD' });
  expect(items).toMatchObject([
    { symbol: 'XBTUSD', side: 'long', quantity: 1.5, entryPrice: 90_000, value: 135_000, leverage: 5, currency: 'USD' },
  ]);
  expect(stopCover(items[0], await read('openOrders')).pct).toBe(50);
});

test('each kind of spot order has its trigger, limit and size in the right place', async () => {
  const orders = {
    A: spotOrder('stop-loss-limit', { price: '70000', price2: '69000' }, { misc: 'stopped' }),
    B: spotOrder('take-profit', { price: '99000' }),
    C: spotOrder('trailing-stop', { price: '+5.0000%' }, { stopprice: '76000', limitprice: '80000' }),
    D: spotOrder('limit', { price: '91000' }, { vol: '500', oflags: 'fciq,viqc' }),
  };
  const { items } = await (await open({ OpenOrders: spot({ open: orders }) })).read('openOrders', { market: 'spot' });
  expect(pick(items, 'type', 'triggerPrice', 'price', 'quantity', 'quoteQuantity', 'hasTriggered')).toEqual([
    ['stop_limit', 70_000, 69_000, 1.5, null, true],
    ['take_profit_market', 99_000, null, 1.5, null, false],
    ['trailing_stop', 76_000, null, 1.5, null, false],
    ['limit', null, 91_000, null, 500, false],
  ]);
});

const openpositions = {
  openPositions: [
    { symbol: 'pi_xbtusd', side: 'short', size: 10_000, price: 100_000 },
    { symbol: 'PF_ETHUSD', side: 'long', size: 2, price: 3000, maxFixedLeverage: 5 },
  ],
};

test('futures positions are valued at the mark price, and an inverse stop covers by its dollars', async () => {
  const marks = [
    { symbol: 'PI_XBTUSD', markPrice: 80_000 },
    { symbol: 'PF_ETHUSD', markPrice: 2900 },
  ];
  const stop = {
    order_id: '1',
    symbol: 'PI_XBTUSD',
    side: 'buy',
    orderType: 'stop',
    stopPrice: 110_000,
    reduceOnly: true,
  };
  const openOrders = [{ ...stop, filledSize: 0, unfilledSize: 10_000, receivedTime: '2026-01-05T09:30:00Z' }];
  const { read } = await open({ openpositions, tickers: { tickers: marks }, openorders: { openOrders } });
  const { items } = await read('positions');
  expect(pick(items, 'symbol', 'quantity', 'value', 'unrealizedPnl', 'currency', 'marginMode')).toEqual([
    ['PI_XBTUSD', 0.125, 10_000, 0.025, 'BTC', 'cross'],
    ['PF_ETHUSD', 2, 5800, -200, 'USD', 'isolated'],
  ]);
  expect(stopCover(items[0], await read('openOrders')).pct).toBe(100);
});

test('a liquidation price is where the equity of its wallet falls to the maintenance margin', async () => {
  const marks = { PI_XBTUSD: 80_000, PF_XBTUSD: 80_000, PF_ETHUSD: 2900 };
  const terms = { type: 'flexible_futures', base: 'ETH', quote: 'USD', contractSize: 1, tradeable: true };
  const marginLevels = [0, 5000, 50_000].map((from, level) => ({
    numNonContractUnits: from,
    maintenanceMargin: 0.01 * (level + 1),
  }));
  const replies = {
    openpositions: {
      openPositions: [...openpositions.openPositions, { symbol: 'PF_XBTUSD', side: 'long', size: 0.9, price: 80_000 }],
    },
    tickers: { tickers: Object.entries(marks).map(([symbol, markPrice]) => ({ symbol, markPrice })) },
    instruments: { instruments: [{ symbol: 'PF_ETHUSD', ...terms, marginLevels }] },
  };
  const inverse = { type: 'marginAccount', currency: 'xbt', balances: {}, auxiliary: { af: 0, pnl: 0, pv: 0 } };
  const flex = { type: 'multiCollateralMarginAccount', totalUnrealized: 0, marginEquity: 8000, maintenanceMargin: 720 };
  const accounts = {
    fi_xbtusd: { ...inverse, triggerEstimates: { mm: 120_000 } },
    flex: { ...flex, currencies: { XBT: { quantity: 0.102, collateralValue: 8000 } } },
  };
  const { items, complete } = await (await open({ ...replies, accounts: { accounts } })).read('positions', {
    market: 'futures',
  });
  // Isolated: 3000 × (1 − 1/5 + 0.02). Cross: 80000 − (8000 − 720) ÷ (0.9 + 0.1 of collateral).
  expect([pick(items, 'liquidationPrice').flat(), complete]).toEqual([[120_000, 2460, 72_720], true]);
  const down = await open({ ...replies, accounts: { result: 'error', error: 'Unavailable' } });
  expect(await down.read('positions', { market: 'futures' })).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining('liquidation price of PI_XBTUSD, PF_XBTUSD is missing')],
  });
});

test('with no mark price, positions are kept with null figures and the answer says so', async () => {
  const { read } = await open({ openpositions, tickers: { result: 'error', error: 'Unavailable' } });
  const { items, complete, warnings } = await read('positions');
  expect(pick(items, 'quantity', 'value', 'unrealizedPnl')).toEqual([
    [null, 10_000, null],
    [2, null, null],
  ]);
  expect([complete, warnings]).toEqual([
    false,
    [expect.stringContaining('PI_XBTUSD, PF_ETHUSD lack their mark price')],
  ]);
});

test('a coin means its markets in both products, and an unknown symbol is refused', async () => {
  const { read, failure } = await open();
  expect(pick((await read('openOrders', { symbol: 'BTC' })).items, 'symbol').flat()).toEqual(['XBTUSD', 'PI_XBTUSD']);
  expect(await failure('kraken_openorders', { args: { symbol: 'NOPE' } })).toMatchObject({ code: 'not_found' });
});

test("the simulated account's portfolio and profit are whole, and fit in the rate counter without a wait", async () => {
  // With so long a second, any wait for the throttle or the counter would outlast the test.
  const { call } = await open({}, { timing: { throttleWindowMs: 3_600_000 } });
  expect(await call('kraken_get_portfolio')).toMatchObject({ complete: true });
  expect(await call('kraken_get_pnl')).toMatchObject({ complete: true, deposits: 3000, withdrawals: 404 });
});

test('a filter never drops the rows of a delisted pair in silence', async () => {
  const { read } = await open({
    OpenOrders: spot({ open: { A: spotOrder('limit', { pair: 'XBTDAI', price: '1' }) } }),
  });
  const warnings = [expect.stringContaining('XBTDAI')];
  expect(await read('openOrders', { symbol: 'BTC' })).toMatchObject({ complete: false, warnings });
  expect(await read('openOrders', { symbol: 'XBTDAI' })).toMatchObject({ complete: true, count: 1 });
});
