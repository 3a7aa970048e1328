import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { DAY, HOUR } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { describe, expect, test } from 'vitest';
import { clientOf } from '../src/client.ts';
import { hyperliquid } from '../src/index.ts';
import { createSimulator } from '../src/simulator/index.ts';
import { start, tools } from './mock.ts';

const USER = createSimulator().environment.HYPERLIQUID_ADDRESS;
const down = () => new Response('Down', { status: 500 });
const held = (coin, total, more = {}) => ({ coin, total, hold: '0.0', ...more });
const prices = (price) => ({
  markPx: price,
  midPx: price,
  oraclePx: price,
  dayNtlVlm: '1',
  funding: '0',
  openInterest: '1',
});

function state(accountValue, ...positions) {
  const assetPositions = positions.map(([coin, szi, positionValue, unrealizedPnl]) => ({
    position: { coin, szi, positionValue, unrealizedPnl, liquidationPx: null, leverage: { type: 'cross', value: 2 } },
  }));
  return { marginSummary: { accountValue, totalMarginUsed: '0' }, withdrawable: '0', assetPositions };
}

/** 1,000 USDC in spot, 300 USDC on the main dex and 50 USDH, at 0.98, on a builder's. */
const ACCOUNT = {
  perpDexs: [null, { name: 'abc' }],
  metaAndAssetCtxs: ({ dex }) =>
    dex
      ? [{ universe: [{ name: 'abc:GAS' }], collateralToken: 360 }, [prices('3')]]
      : [{ universe: [{ name: 'kPEPE' }, { name: 'TRUMP' }] }, [prices('0.01'), prices('8')]],
  spotMetaAndAssetCtxs: [
    {
      tokens: Object.entries({ USDH: 360, USDC: 0, TRUMP: 9 }).map(([name, index]) => ({ name, index })),
      universe: [
        { name: '@230', tokens: [360, 0] },
        { name: '@8', tokens: [9, 0] },
      ],
    },
    [
      { coin: '@8', ...prices('0.001') },
      { coin: '@230', ...prices('0.98') },
    ],
  ],
  spotClearinghouseState: { balances: [held('USDC', '1000')] },
  clearinghouseState: ({ dex }) =>
    dex ? state('50', ['abc:GAS', '2', '6', '0']) : state('300', ['kPEPE', '-5000', '50', '20']),
  delegatorSummary: { delegated: '0', undelegated: '0', totalPendingWithdrawal: '0' },
};

describe('the address', () => {
  const key = 'c0ffee12'.repeat(8);

  test.each([`0x${key}`, key, `"0x${key}"`, 'maple ladder orbit velvet canyon ripple', '0x1234abcd'])(
    '%s is refused, with nothing about it sent or shown',
    async (value) => {
      const { failure, requests } = await start({}, { env: { HYPERLIQUID_ADDRESS: value } });
      const errors = [await failure('get_balances'), await failure('get_portfolio')];
      expect(errors.map(({ code }) => code)).toEqual(['not_configured', 'not_configured']);
      if (/^\w{64,}$/.test(value)) expect(errors[0].message).toContain('looks like a private key');
      expect(JSON.stringify([errors, requests])).not.toContain(value.slice(3, 10));
      expect(requests.filter(({ body }) => body.includes('user'))).toEqual([]);
    },
  );

  test.each([
    [{ role: 'missing' }, 'has no account'],
    [{ role: 'agent', data: { user: `0x${'ab'.repeat(20)}` } }, `0x${'ab'.repeat(20)}`],
  ])('with the role %j is an error, not an empty account', async (userRole, advice) => {
    const { failure, requests } = await start({ userRole });
    expect(await failure('get_balances')).toMatchObject({
      code: 'not_configured',
      message: expect.stringContaining(advice),
    });
    expect(requests).toHaveLength(1);
  });

  test('of a further account is read in any letter case', async () => {
    const env = { HYPERLIQUID_ADDRESS: undefined, HYPERLIQUID_BOT_ADDRESS: USER.toUpperCase() };
    const { list, sent } = await start({}, { env });
    expect((await list('get_portfolio', 'accounts')).rows).toMatchObject([
      { account: 'hyperliquid:bot', status: 'ok' },
    ]);
    expect(sent('userRole')).toEqual([{ type: 'userRole', user: USER }]);
  });
});

test('every tool is whole on the simulator, and sends only POST /info', async () => {
  const { raw, requests, sent } = await start();
  for (const { name } of tools) expect((await raw(name)).structuredContent, name).toMatchObject({ complete: true });
  const addresses = requests.map(({ method, origin, path }) => `${method} ${origin}${path}`);
  expect(new Set(addresses)).toEqual(new Set(['POST https://api.hyperliquid.xyz/info']));
  expect(sent('userRole')).toHaveLength(1);
});

test.each([
  ['/exchange', { action: { type: 'order' } }],
  ['/exchange', { type: 'userRole', user: USER }],
  ['/info', { type: 'order' }],
  ['/info', { type: 'userRole', user: USER, action: {} }],
])('the gate refuses POST %s with %j', (path, body) => {
  const { gate } = clientOf({ settings: new Settings({}) });
  const request = { method: 'POST', url: gate.baseUrl + path, body: JSON.stringify(body) };
  expect(() => gate.admit(request)).toThrow('not on the read-only allow-list');
});

describe('net worth', () => {
  test("counts each dex in its own collateral, and a position's profit once", async () => {
    const { list, sent } = await start(ACCOUNT);
    const { rows, ...portfolio } = await list('get_portfolio', 'exposure');
    expect(portfolio).toMatchObject({ net_worth: 1349, unrealized_pnl: 20, complete: true });
    expect(rows).toContainEqual(expect.objectContaining({ asset: 'PEPE', net: -5_000_000, net_value: -50 }));
    expect(sent('clearinghouseState').map(({ dex }) => dex)).toEqual([undefined, 'abc']);
    expect(sent('frontendOpenOrders').map(({ dex }) => dex)).toEqual([undefined, 'abc']);
  });

  const lent = { tokenToState: [[0, { supply: { value: '70.5' }, borrow: { value: '10' } }]] };

  test.each([
    ['default', 1409.5],
    ['unifiedAccount', 1060.5],
    ['portfolioMargin', 1000],
  ])('counts no money twice in the mode %s', async (userAbstraction, worth) => {
    const { call } = await start({ ...ACCOUNT, userAbstraction, borrowLendUserState: lent });
    expect(await call('get_portfolio')).toMatchObject({ net_worth: worth, unrealized_pnl: 20, complete: true });
  });

  test.each([
    ['a mode that is not known', { userAbstraction: 'newMode' }, 1000, "Perpetuals' balances are missing"],
    ['no list of dexes', { perpDexs: down }, 1300, "builders' dexes are missing"],
    [
      'a dex that fails',
      {
        perpDexs: [null, { name: 'abc' }, { name: 'def' }],
        clearinghouseState: (query) => (query.dex === 'def' ? down() : ACCOUNT.clearinghouseState(query)),
      },
      1349,
      'the def dex',
    ],
    [
      'a loan that may not be in the total',
      { spotClearinghouseState: { balances: [held('USDC', '1', { borrowed: '90' })] } },
      350,
      '90 USDC is borrowed',
    ],
  ])('is incomplete with %s', async (_, replies, worth, warning) => {
    const portfolio = await (await start({ ...ACCOUNT, ...replies })).call('get_portfolio');
    expect(portfolio).toMatchObject({ net_worth: worth, complete: false });
    expect(portfolio.warnings.join()).toContain(warning);
  });

  test('keeps a spot token apart from the perpetual of the same name', async () => {
    const { list } = await start({
      ...ACCOUNT,
      spotClearinghouseState: { balances: [held('TRUMP', '100000')] },
      clearinghouseState: ({ dex }) => (dex ? state('0') : state('300', ['TRUMP', '10', '80', '0'])),
    });
    const values = (await list('get_portfolio', 'exposure')).rows.map((row) => [row.asset, row.net_value]);
    expect(Object.fromEntries(values)).toEqual({ 'TRUMP.SPOT': 100, TRUMP: 80 });
  });
});

describe('open orders', () => {
  const order = (oid, more = {}) => ({
    oid,
    coin: 'BTC',
    side: 'B',
    orderType: 'Limit',
    limitPx: '900',
    sz: '1',
    origSz: '1',
    isTrigger: false,
    triggerPx: '0.0',
    isPositionTpsl: false,
    reduceOnly: false,
    timestamp: oid,
    children: [],
    ...more,
  });
  const stop = (oid, more = {}) =>
    order(oid, { side: 'A', orderType: 'Stop Market', isTrigger: true, triggerPx: '800', reduceOnly: true, ...more });
  const withOrders = (...rows) => start({ frontendOpenOrders: ({ dex }) => (dex ? [] : rows), twapHistory: [] });

  test('come once each, whether a child is repeated or only nested', async () => {
    const { list } = await withOrders(stop(2), order(1, { sz: '0.7', children: [stop(2), stop(3)] }));
    expect((await list('get_open_orders', 'orders')).rows).toMatchObject([
      { id: '1', type: 'limit', status: 'partially_filled', quantity: 1, filled: 0.3, price: 900 },
      { id: '2', type: 'stop_market', status: 'pending', trigger_price: 800, price: null, parent_id: '1' },
      { id: '3', parent_id: '1' },
    ]);
  });

  const triggerPx = String(Math.round(simulatedPrice(COINS.BTC, Date.now()) * 0.9));

  test.each([
    ['beyond liquidation', [stop(1)], 0],
    ['on the whole position', [stop(1, { triggerPx, sz: '0.0', origSz: '0.0', isPositionTpsl: true })], 100],
    ['of half its size', [stop(1, { triggerPx, sz: '0.03', origSz: '0.03', isPositionTpsl: true })], 50],
    ['that waits for its parent', [stop(2, { triggerPx }), order(1, { children: [stop(2, { triggerPx })] })], 0],
    ['that has fired', [stop(1, { triggerPx, orderType: 'Stop Limit', isTrigger: false })], 0],
  ])('give the cover of a stop %s', async (_, rows, cover) => {
    const positions = await (await withOrders(...rows)).list('get_portfolio', 'positions');
    expect(positions.rows.find(({ symbol }) => symbol === 'BTC').stop_coverage_pct).toBe(cover);
  });

  test('include only the TWAPs that have not ended', async () => {
    const event = (twapId, time, status) => ({
      twapId,
      time,
      status: { status },
      state: { coin: '@107', side: 'A', sz: '5', reduceOnly: false, timestamp: twapId, trigger: { px: '50' } },
    });
    const twapHistory = [
      [event(1, 9, 'terminated'), event(1, 9, 'activated')],
      [event(2, 8, 'activated'), event(2, 7, 'waitingForTrigger')],
      [event(3, 7, 'waitingForTrigger')],
    ].flat();
    const { list } = await start({ frontendOpenOrders: [], twapHistory });
    expect((await list('get_open_orders', 'orders')).rows).toMatchObject([
      { id: 'twap-2', type: 'twap', market: 'spot', side: 'sell', quantity: 5, trigger_price: null },
      { id: 'twap-3', trigger_price: 50 },
    ]);
  });

  test.each([
    ['HYPE/USDC', ['@107'], [undefined]],
    ['hype', ['@107'], [undefined]],
    ['BTC/USDC:USDC', ['BTC'], [undefined]],
    ['xyz:XYZ100', [], ['xyz']],
  ])('of %s are asked of its dex alone', async (symbol, symbols, dexes) => {
    const { list, sent } = await start();
    expect((await list('get_open_orders', 'orders', { symbol })).rows.map((row) => row.symbol)).toEqual(symbols);
    expect(sent('frontendOpenOrders').map(({ dex }) => dex)).toEqual(dexes);
  });
});

describe('market data', () => {
  test('a pair in USDT is refused with the markets that exist', async () => {
    const { message } = await (await start()).failure('get_fills', { symbol: 'BTCUSDT' });
    expect(message).toContain('It lists BTC/USDC, BTC/USDC:USDC.');
  });

  test('prices are not paired with a list of another length, nor given for a delisted market', async () => {
    const metaAndAssetCtxs = ({ dex }) =>
      dex
        ? [{ universe: [{ name: 'xyz:A' }, { name: 'xyz:B' }] }, [prices('1')]]
        : [{ universe: [{ name: 'OLD', isDelisted: true }, { name: 'BTC' }] }, [prices('2'), prices('3')]];
    const tickers = await (await start({ metaAndAssetCtxs })).list('get_tickers', 'tickers', { market: 'futures' });
    expect(tickers).toMatchObject({ complete: false, rows: [{ symbol: 'BTC', mark_price: 3 }] });
  });

  test("a backtest gets every hour's funding across pages, with no address sent", async () => {
    const { venue } = createSimulator();
    const bodies = [];
    async function simulatedVenue(request) {
      bodies.push(await request.clone().text());
      return venue(request);
    }
    const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
    const { candles } = hyperliquid.accounts(runtime).get();
    const from = Date.UTC(2025, 0, 1);
    const history = await candles.fundingHistory(await candles.findMarket('kpepe'), from, from + 45 * DAY);
    const hours = Array.from({ length: 45 * 24 + 1 }, (_, hour) => from + hour * HOUR);
    expect(history.payments.map(({ time }) => time)).toEqual(hours);
    expect(history.reachesBackTo).toBeNull();
    expect(bodies.at(-1)).toContain('"coin":"kPEPE"');
    expect(bodies.join()).not.toContain('user');
  });
});
