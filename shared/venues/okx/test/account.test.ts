import { describe, expect, test } from 'vitest';
import { connectOkx, refused } from './setup.ts';

const BTC_SWAP = { instType: 'SWAP', instId: 'BTC-USDT-SWAP' };
const position = (fields) => ({ ...BTC_SWAP, posSide: 'net', mgnMode: 'cross', markPx: '80000', upl: '0', ...fields });
const ORDER = {
  ...BTC_SWAP,
  state: 'live',
  side: 'sell',
  posSide: 'net',
  tdMode: 'cross',
  sz: '10',
  cTime: '1',
  slTriggerPx: '',
  tpTriggerPx: '',
};
const byType = (orders) => (query) => orders.filter(({ ordType }) => query.ordType.split(',').includes(ordType));
const byId = (rows) => Object.fromEntries(rows.map((row) => [row.id, row]));

describe('positions', () => {
  test('are sized in coins, whatever their mode and product', async () => {
    const option = { instType: 'OPTION', instId: 'ETH-USD-271231-4000-C' };
    const terms = { state: 'live', uly: 'ETH-USD', settleCcy: 'ETH', ctVal: '1', ctMult: '0.1', ctType: '' };
    const { list } = await connectOkx({
      'public/instruments': ({ instFamily }) => (instFamily === 'ETH-USD' ? [{ ...option, ...terms }] : undefined),
      'account/positions': [
        position({ pos: '0' }),
        position({ pos: '30', posSide: 'short' }),
        position({ instId: 'BTC-USD-SWAP', pos: '-40' }),
        position({ instType: 'MARGIN', instId: 'SOL-USDT', pos: '7', posCcy: 'SOL', liab: '-900', markPx: '150' }),
        position({ instType: 'MARGIN', instId: 'XRP-USDT', pos: '630', posCcy: 'USDT', liab: '-300', markPx: '2' }),
        position({ ...option, pos: '-5', markPx: '0.04' }),
      ],
    });
    const { rows, complete } = await list('positions', 'positions');
    expect(complete).toBe(true);
    expect(rows.map(({ symbol, side, quantity, value }) => [symbol, side, quantity, value]).sort()).toEqual([
      ['BTC-USD-SWAP', 'short', 0.05, 4000],
      ['BTC-USDT-SWAP', 'short', 0.3, 24_000],
      ['ETH-USD-271231-4000-C', 'short', 0.5, null],
      ['SOL-USDT', 'long', 7, 1050],
      ['XRP-USDT', 'short', 300, 600],
    ]);
  });

  test("include the bots', and a stop covers only the position of its own margin mode", async () => {
    const stop = { ...ORDER, algoId: '1', ordType: 'conditional', slTriggerPx: '70000', slOrdPx: '-1' };
    const bot = { ...BTC_SWAP, state: 'running', direction: 'long' };
    const { list, queriesTo } = await connectOkx({
      'account/positions': [position({ pos: '20' }), position({ pos: '30', mgnMode: 'isolated' })],
      'trade/orders-algo-pending': byType([stop]),
      'tradingBot/grid/orders-algo-pending': (query) => (query.algoOrdType === 'grid' ? [] : [{ ...bot, algoId: '7' }]),
      'tradingBot/grid/positions': [position({ pos: '40' })],
      'tradingBot/dca/ongoing-list': (query) => (query.algoOrdType === 'spot_dca' ? [] : [{ ...bot, algoId: '8' }]),
      'tradingBot/dca/position-details': [{ ...BTC_SWAP, sz: '50', slPx: '60000' }],
    });
    const { rows } = await list('positions', 'positions');
    const covers = Object.fromEntries(rows.map((row) => [row.quantity, row.stop_coverage_pct]));
    expect(covers).toEqual({ 0.2: 50, 0.3: 0, 0.4: 0, 0.5: 100 });
    expect(queriesTo('grid/positions')).toEqual([{ algoId: '7', algoOrdType: 'contract_grid' }]);
  });

  test('are absent in spot mode, but not when the key is refused', async () => {
    const spotOnly = await connectOkx({ 'account/positions': () => refused('51010') });
    expect(await spotOnly.list('positions', 'positions')).toMatchObject({ rows: [], complete: true });
    const barred = await connectOkx({ 'account/positions': () => refused('50120') });
    const { complete, warnings } = await barred.list('positions', 'positions');
    expect(complete).toBe(false);
    expect(warnings.join()).toContain("The account's own positions are missing (permission)");
  });
});

describe('open orders', () => {
  test('hold every algo type and the bots', async () => {
    const algo = (algoId, ordType, fields) => ({ ...ORDER, algoId, ordType, ...fields });
    const spotBuy = { instType: 'SPOT', instId: 'SOL-USDT', side: 'buy', tgtCcy: 'quote_ccy', sz: '500' };
    const recurringList = [
      { ccy: 'BTC', ratio: '0.7' },
      { ccy: 'ETH', ratio: '0.3' },
    ];
    const { list, requests } = await connectOkx({
      'trade/orders-pending': [
        {
          ...ORDER,
          ordId: '1',
          ordType: 'post_only',
          px: '9',
          accFillSz: '4',
          attachAlgoOrds: [{ slTriggerPx: '11' }],
        },
      ],
      'trade/orders-algo-pending': byType([
        algo('2', 'conditional', { tpTriggerPx: '99000', tpOrdPx: '-1' }),
        algo('3', 'oco', { tpTriggerPx: '99000', tpOrdPx: '-1', slTriggerPx: '70000', slOrdPx: '69900' }),
        algo('4', 'trigger', { ...spotBuy, triggerPx: '200', ordPx: '-1' }),
        algo('5', 'move_order_stop', { moveTriggerPx: '75000', callbackRatio: '0.05' }),
        ...['chase', 'iceberg', 'smart_iceberg', 'twap'].map((type) => algo(type, type, { pxLimit: '81000' })),
      ]),
      'tradingBot/signal/orders-algo-pending': [{ algoId: '6', state: 'running', instIds: ['ETH-USDT-SWAP'] }],
      'tradingBot/recurring/orders-algo-pending': [
        { algoId: '7', state: 'running', amt: '100', investmentCcy: 'USDT', recurringList },
      ],
    });
    const { rows, complete } = await list('open_orders', 'orders');
    expect([rows.length, complete]).toEqual([12, true]);
    expect(byId(rows)).toMatchObject({
      1: { type: 'limit', quantity: 0.1, filled: 0.04, trigger_price: null, attached_stop_loss: 11 },
      2: { type: 'take_profit_market', trigger_price: 99_000, price: null },
      3: { type: 'stop_limit', trigger_price: 70_000, price: 69_900, take_profit_price: 99_000 },
      4: { type: 'stop_market', quantity: null, quote_quantity: 500 },
      5: { type: 'trailing_stop', trigger_price: 75_000 },
      6: { type: 'signal_bot', market: 'perpetual' },
      '7:ETH-USDT': { type: 'recurring_buy', side: 'buy', quote_quantity: 30 },
      smart_iceberg: { type: 'iceberg', price: 81_000 },
    });
    expect(requests.filter(({ method, body }) => method !== 'GET' || body)).toEqual([]);
  });

  test('page towards older ids, and name a type that is refused', async () => {
    const idOf = (serial) => String(900000000000000000n + BigInt(serial));
    const plain = { ...ORDER, ordType: 'limit', px: '9', accFillSz: '0' };
    const orders = Array.from({ length: 130 }, (_, index) => ({ ...plain, ordId: idOf(130 - index) }));
    const { list, queriesTo } = await connectOkx({
      'trade/orders-pending': ({ after }) => orders.filter(({ ordId }) => !after || ordId < after).slice(0, 100),
      'trade/orders-algo-pending': ({ ordType }) => (/twap|smart/.test(ordType) ? refused('51000', 400) : []),
    });
    const { rows, complete, warnings } = await list('open_orders', 'orders', { limit: 200 });
    expect([rows.length, complete]).toEqual([130, false]);
    expect(warnings).toEqual([expect.stringMatching(/^The twap orders are missing/)]);
    expect(queriesTo('trade/orders-pending').map(({ after }) => after)).toEqual([undefined, idOf(31)]);
  });
});

describe('equity', () => {
  const WALLETS = {
    'account/balance': [{ details: [{ ccy: 'USDT', eq: '1100', cashBal: '1000', upl: '-50', stgyEq: '150' }] }],
    'asset/balances': [{ ccy: 'ETH', bal: '2' }],
    'finance/savings/balance': [{ ccy: 'BTC', amt: '0.1' }],
    'finance/flexible-loan/loan-info': [
      { collateralData: [{ ccy: 'SOL', amt: '10' }], loanData: [{ ccy: 'USDT', amt: '400' }] },
    ],
    'market/tickers': [{ instId: 'BTC-USDT', last: '80000' }],
  };
  const earnWorth = (earn) => ({ ...WALLETS, 'asset/asset-valuation': [{ details: { earn } }] });
  const equityOf = async ({ call }) => (await call('okx_get_equity')).answer;

  test('counts profit and bots once, takes loans off, and finds staking in the valuation', async () => {
    const okx = await connectOkx(earnWorth('8700'));
    expect((await equityOf(okx)).items).toEqual([
      { wallet: 'trading', asset: 'USDT', quantity: 950 },
      { wallet: 'bots', asset: 'USDT', quantity: 150 },
      { wallet: 'funding', asset: 'ETH', quantity: 2 },
      { wallet: 'earn', asset: 'BTC', quantity: 0.1 },
      { wallet: 'earn_other', asset: 'USDT', quantity: 700, isValueOnly: true },
      { wallet: 'loan', asset: 'SOL', quantity: 10 },
      { wallet: 'loan', asset: 'USDT', quantity: -400 },
    ]);
    const { complete, warnings } = await okx.list('balances', 'balances');
    expect([complete, ...warnings]).toEqual([false, expect.stringContaining('earn_other is worth 700 USDT')]);
  });

  test('does not take a small difference in prices for staking', async () => {
    const { items, complete } = await equityOf(await connectOkx(earnWorth('8012')));
    expect([items.some(({ isValueOnly }) => isValueOnly), complete]).toEqual([false, true]);
  });

  test('keeps the value of savings that fail, and the other wallets', async () => {
    const replies = { ...earnWorth('8700'), 'finance/savings/balance': () => refused('50030') };
    const { items, complete, warnings } = await equityOf(await connectOkx(replies));
    expect(items).toHaveLength(6);
    expect(items).toContainEqual({ wallet: 'earn_other', asset: 'USDT', quantity: 8700, isValueOnly: true });
    expect([complete, ...warnings]).toEqual([false, expect.stringContaining('Flexible savings are missing')]);
  });
});

describe('the key', () => {
  test('that OKX does not know points to the regional addresses', async () => {
    const { failure } = await connectOkx({}, { env: { OKX_API_KEY: 'a-key-from-another-region' } });
    const { code, message } = await failure('okx_get_balances');
    expect(code).toBe('auth');
    expect(message).toContain('https://eea.okx.com');
  });

  test("goes only to its own account's address, and never with a public read", async () => {
    const key = {
      OKX_EU_API_KEY: 'european-key',
      OKX_EU_API_SECRET: 'european-secret',
      OKX_EU_PASSPHRASE: 'phrase-eu',
    };
    const replies = { 'account/config': [{ perm: 'read_only,trade' }] };
    const { call, requests } = await connectOkx(replies, {
      env: { ...key, OKX_EU_API_BASE_URL: 'https://eea.okx.com' },
    });
    expect((await call('okx_get_key', { account_id: 'eu' })).answer).toEqual({ canTrade: true, canWithdraw: false });
    await call('okx_get_tickers', { market: 'spot' });
    expect(requests.map(({ origin, headers }) => [origin, headers['ok-access-key']])).toEqual([
      ['https://eea.okx.com', 'european-key'],
      ['https://www.okx.com', undefined],
    ]);
  });

  test("signs again by OKX's clock when its time is refused", async () => {
    const ts = Date.now() + 90_000;
    const answers = [refused('50102', 401), [{ perm: 'read_only' }]];
    const { call, requests } = await connectOkx({ 'public/time': [{ ts }], 'account/config': () => answers.shift() });
    expect((await call('okx_get_key')).warnings.join()).toContain("behind OKX's");
    expect(Date.parse(requests.at(-1).headers['ok-access-timestamp'])).toBeGreaterThan(ts - 30_000);
  });
});
