import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { isClassic, OPEN_ORDERS, PAST_ORDERS } from '@marketglass/venue-bitget/simulator';
import { describe, expect, test } from 'vitest';
import { as, on, refuse, reply } from './support.ts';

const signed = (requests) => requests.filter(({ headers }) => headers['access-sign']);

async function everyRow(call, tool, key, args = {}, warnings = []) {
  const rows = [];
  let cursor;
  do {
    const page = await call(tool, { ...args, cursor });
    expect(page).toMatchObject({ complete: warnings.length === 0, warnings });
    rows.push(...records(page[key]));
    cursor = page.next_cursor;
  } while (cursor);
  return rows;
}

const TYPES = {
  trigger: 'stop_limit',
  trailing: 'trailing_stop',
  stop_loss: 'stop_market',
  take_profit: 'take_profit_market',
  oco: 'oco',
  iceberg: 'iceberg',
  twap: 'twap',
};

describe.each(['classic', 'unified'])('a %s account', (mode) => {
  const canHold = (order) => mode === 'unified' || isClassic(order);

  test('lists every kind of open order, each on the side of the trade itself', async () => {
    const rows = await everyRow((await as(mode)).call, 'bitget_get_open_orders', 'orders', { limit: 5 });
    const held = OPEN_ORDERS.filter(canHold).toReversed();
    expect(rows).toMatchObject(
      held.map(({ orderId, symbol, side, plan, category, status, size, price }) => ({
        id: orderId,
        symbol,
        side,
        market: category === 'SPOT' ? 'spot' : 'perpetual',
        type: TYPES[plan] ?? 'limit',
        status: status === 'live' ? 'open' : status,
        [category === 'COIN-FUTURES' ? 'quote_quantity' : 'quantity']: Number(size) || null,
        [!plan || plan === 'oco' || plan === 'iceberg' ? 'price' : 'trigger_price']:
          plan === 'twap' ? null : Number(price),
      })),
    );
  });

  test('with a symbol, asks only the routes that could hold it', async () => {
    const { call, requests } = await as(mode);
    const { orders } = await call('bitget_get_open_orders', { symbol: 'ETH/USDT:USDT' });
    expect(records(orders).map(({ symbol }) => symbol)).toEqual(Array(mode === 'unified' ? 3 : 2).fill('ETHUSDT'));
    const asked = signed(requests).filter(({ path }) => !path.endsWith('settings'));
    expect(new Set(asked.map(({ query }) => query.productType ?? query.category))).toEqual(new Set(['USDT-FUTURES']));
  });

  test('names a part that fails and keeps the rest', async () => {
    const venue = ({ query }) =>
      (query.productType ?? query.category) === 'COIN-FUTURES' ? refuse('40014') : undefined;
    const page = await (await as(mode, { venue })).call('bitget_get_open_orders');
    expect(page).toMatchObject({
      complete: false,
      warnings: [expect.stringMatching(/^Coin-margined futures .* are missing \(permission\)/)],
    });
    expect(page.total).toBeGreaterThan(9);
  });

  test('shows the positions of every product type', async () => {
    const { positions } = await (await as(mode)).call('bitget_get_positions');
    // The order of risk moves with the simulated prices.
    const distances = records(positions).map((row) => row.liquidation_distance_pct);
    expect(distances).toEqual(distances.toSorted((a, b) => a - b));
    expect(records(positions).sort((a, b) => (a.symbol < b.symbol ? -1 : 1))).toMatchObject([
      { symbol: 'BTCUSDT', side: 'long', quantity: 0.25, margin_mode: 'cross' },
      ...(mode === 'unified' ? [{ symbol: 'BTCUSD_CM', side: 'long', value: 2500, currency: 'BTC' }] : []),
      { symbol: 'ETHUSDT', side: 'short', quantity: 3, stop_coverage_pct: 0 },
    ]);
  });

  test('a stop-loss with no size covers the whole position', async () => {
    const atMark = on(mode === 'classic' ? 'all-position' : 'current-position', async (_request, simulated) =>
      Response.json(
        JSON.parse((await (await simulated()).text()).replace(/"markPrice":"[\d.]+"/g, '"markPrice":"9000000"')),
      ),
    );
    const { positions } = await (await as(mode, atMark)).call('bitget_get_positions', { symbol: 'BTC/USDT:USDT' });
    expect(records(positions)).toMatchObject([{ stop_coverage_pct: 100 }]);
  });

  test('reads 80 days of orders and fills across windows and pages', async () => {
    const { call } = await as(mode);
    const start = Date.now() - 80 * DAY;
    const past = PAST_ORDERS.filter(canHold).filter(({ time }) => time >= start);
    const warnings = mode === 'unified' ? [expect.stringMatching(/canceled over 2 hours ago may be missing/)] : [];
    const orders = await everyRow(call, 'bitget_get_order_history', 'orders', { start }, warnings);
    expect(orders).toMatchObject(
      past
        .filter(({ status }) => mode === 'classic' || status === 'filled')
        .map(({ orderId, side, status }) => ({ id: orderId, side, status: status.replace('cancelled', 'canceled') })),
    );
    const fills = await everyRow(call, 'bitget_get_fills', 'fills', { start });
    const filled = past.filter(({ status }) => status === 'filled');
    expect(fills).toMatchObject(
      filled.map(({ orderId, side, fee, price, time }) => ({
        order_id: orderId,
        side,
        fee,
        price: Number(price),
        time: isoTime(time),
      })),
    );
  });
});

test('history before the 90 days that Bitget keeps is said to be missing', async () => {
  const page = await (await as('classic')).call('bitget_get_fills', { start: Date.now() - 200 * DAY });
  expect(page).toMatchObject({ complete: false, warnings: [expect.stringMatching(/keeps 90 days/)] });
});

test("a unified account's last hour of orders is whole, canceled ones included", async () => {
  const page = await (await as('unified')).call('bitget_get_order_history', { start: Date.now() - HOUR });
  expect(page).toMatchObject({ complete: true, warnings: [] });
});

test('a unified pool is counted once', async () => {
  const { balances } = await (await as('unified')).call('bitget_get_balances');
  expect(records(balances).map(({ wallet, asset, total }) => `${wallet} ${asset} ${total}`)).toEqual([
    'earn USDT 900',
    'funding USDT 500',
    'unified BTC 0.35',
    'unified USDT 41360.5',
  ]);
});

const spotRow = (orderId, rest = {}) => ({
  orderId,
  symbol: 'BTCUSDT',
  side: 'buy',
  orderType: 'limit',
  status: 'live',
  size: '1',
  priceAvg: '5',
  baseVolume: '0',
  cTime: '1700000000000',
  ...rest,
});
const spotOrders = (answer) => on('unfilled-orders', ({ query }) => (query.tpslType ? reply([]) : answer(query)));
const isOurs = ({ price }) => price === 5;

test('250 open orders are read page by page, and a repeated page is not passed off as the end', async () => {
  const rows = Array.from({ length: 250 }, (_, index) => spotRow(`${1250 - index}`));
  const paged = await as(
    'classic',
    spotOrders(({ idLessThan = '9' }) => reply(rows.filter(({ orderId }) => orderId < idLessThan).slice(0, 100))),
  );
  expect(
    (await everyRow(paged.call, 'bitget_get_open_orders', 'orders', { market: 'spot' })).filter(isOurs),
  ).toHaveLength(250);
  const stuck = await as(
    'classic',
    spotOrders(() => reply(rows.slice(0, 100))),
  );
  expect(await stuck.call('bitget_get_open_orders', { market: 'spot' })).toMatchObject({
    complete: false,
    warnings: [expect.stringMatching(/repeated a page/)],
  });
});

test('an id above 2^53 sent as a bare number keeps its digits, and a market buy is sized in the quote coin', async () => {
  const body = JSON.stringify({
    code: '00000',
    data: [spotRow('ID', { orderType: 'market', size: '500', priceAvg: '0' })],
  });
  const { call } = await as(
    'classic',
    spotOrders(() => new Response(body.replace('"ID"', '1190384645049036801'))),
  );
  const [first] = records((await call('bitget_get_open_orders', { market: 'spot' })).orders);
  expect(first).toMatchObject({
    id: '1190384645049036801',
    type: 'market',
    price: null,
    quantity: null,
    quote_quantity: 500,
  });
});

test('partly filled orders are listed once when they come unasked, and an empty list may be []', async () => {
  const venue = async ({ path, query }, simulated) => {
    if (!path.endsWith('orders-pending')) return undefined;
    const rows = (await (await simulated()).json()).data.entrustedList ?? [];
    const [{ orderId }] = OPEN_ORDERS.filter(
      ({ status, category }) => status === 'partially_filled' && category !== 'SPOT',
    );
    const isUnasked = !query.status && query.productType === 'USDT-FUTURES';
    return reply({ entrustedList: isUnasked ? [...rows, { ...rows[0], orderId }] : rows });
  };
  expect(await (await as('classic', { venue })).call('bitget_get_open_orders')).toMatchObject({
    total: OPEN_ORDERS.filter(isClassic).length,
    complete: true,
  });
});

test('strategy orders are listed once if the route ignores their type', async () => {
  const row = {
    orderId: '7',
    symbol: 'BTCUSDT',
    category: 'USDT-FUTURES',
    qty: '',
    posSide: 'short',
    stopLoss: '99000',
    createdTime: '1700000000000',
  };
  const { call } = await as(
    'unified',
    on('strategy-orders', () => reply({ list: [row] })),
  );
  expect(records((await call('bitget_get_open_orders')).orders).filter(({ id }) => id === '7')).toMatchObject([
    { side: 'buy', type: 'stop_market', trigger_price: 99000, whole_position: true },
  ]);
});

test('a passing failure of the mode check is not remembered as classic', async () => {
  let isDown = true;
  const { call, failure } = await as(
    'unified',
    on('settings', () => (isDown ? refuse('40200') : undefined)),
  );
  expect((await failure('bitget_get_positions')).code).toBe('venue_unavailable');
  isDown = false;
  expect((await call('bitget_get_positions')).total).toBe(3);
});

test('a classic account is found when v3 refuses it with another code than 40084', async () => {
  expect(
    (
      await (
        await as(
          'classic',
          on('settings', () => refuse('49999')),
        )
      ).call('bitget_get_positions')
    ).total,
  ).toBe(2);
});

test('an account that has changed mode since it was checked is still read', async () => {
  const { call } = await as(
    'unified',
    on('settings', () => refuse('40084')),
  );
  expect(await call('bitget_get_positions')).toMatchObject({ total: 3, complete: true });
});

test('a demo-trading key works with its flag and is labelled; without the flag, the flag is named', async () => {
  const page = await (await as('paper', { env: { BITGET_DEMO_TRADING: 'true' } })).call('bitget_get_positions');
  expect(page).toMatchObject({ total: 2, warnings: [expect.stringMatching(/not real money/)] });
  expect((await (await as('paper')).failure('bitget_get_positions')).message).toMatch(/BITGET_DEMO_TRADING/);
});

test("a clock that is off is corrected from the venue's", async () => {
  const venueNow = () => Date.now() + 90_000;
  const venue = ({ path, headers }) => {
    if (path.endsWith('time')) return reply({ serverTime: venueNow() });
    if (Math.abs(headers['access-timestamp'] - venueNow()) > 30_000) return refuse('40008');
    return reply(path.endsWith('settings') ? { accountMode: 'unified' } : { list: [] });
  };
  expect(await (await as('unified', { venue })).call('bitget_get_positions')).toMatchObject({
    total: 0,
    complete: true,
  });
});

test('a wrong secret is auth; a missing key is named and nothing is sent', async () => {
  expect(
    (await (await as('classic', { env: { BITGET_SECRET_KEY: 'another-secret' } })).failure('bitget_get_balances')).code,
  ).toBe('auth');
  const { failure, requests } = await as('classic', { env: { BITGET_PASSPHRASE: undefined } });
  expect([await failure('bitget_get_balances'), requests]).toMatchObject([
    { code: 'not_configured', message: expect.stringContaining('BITGET_PASSPHRASE') },
    [],
  ]);
});

test('side and type find the sell stops, each with its distance from the market', async () => {
  const { call } = await as('classic');
  const all = records((await call('bitget_get_open_orders')).orders);
  const stops = records((await call('bitget_get_open_orders', { side: 'sell', type: 'stop' })).orders);
  const expected = all.filter(({ side, type }) => side === 'sell' && type.includes('stop'));
  expect([stops.length, stops.map(({ id }) => id)]).toEqual([4, expected.map(({ id }) => id)]);

  const onSpot = stops.find(({ market }) => market === 'spot');
  const [{ last }] = records((await call('bitget_get_tickers', { symbols: ['BTC/USDT'] })).tickers);
  expect(onSpot.distance_pct).toBeCloseTo((onSpot.trigger_price / last - 1) * 100, 0);
});
