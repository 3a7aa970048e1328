import { expect, test } from 'vitest';
import { blinkx, ist, pricesAt as prices, reply, setClock } from './support.ts';

const filled = (average_price, when) => ({
  status: 'filled',
  average_price,
  filled_at: new Date(ist(when)).toISOString().replace('.000', ''),
});
const bar = (when, open, close) => ({ time: ist(when), open, high: close + 1, low: open - 1, close });

const MARKET = {};
const WITHOUT_RULES = { broker_rules: false };
const OVERNIGHT = prices({ '05 15:29': 99, '05 15:30': 100, '06 09:15': 120, '06 09:16': 110 });
const DAILY = [bar('05 00:00', 90, 100), bar('06 00:00', 120, 125), bar('07 00:00', 130, 135)];

const ordering =
  (when, ...orders) =>
  async ({ sleepUntil, order, toTheEnd }) => {
    await sleepUntil(ist(when));
    for (const rest of orders) await order('BUY', rest);
    await toTheEnd();
  };

const ordersAt = async (when, rows, orders, args = {}) =>
  (await blinkx()).run(ordering(when, ...orders), { replay_json: { '2885_NSE': rows }, ...args });

// biome-ignore format: one case a line
test.each([
  ['in the evening', '05 17:15', OVERNIGHT, filled(120, '06 09:15')],
  ['at the closing bell', '05 15:30', OVERNIGHT, filled(120, '06 09:15')],
  ['before the open', '06 09:00', OVERNIGHT, filled(120, '06 09:15')],
  ['on a Saturday', '10 11:00', prices({ '09 15:29': 100, '12 09:15': 120 }), filled(120, '12 09:15')],
  ['on a holiday', '26 11:00', prices({ '23 15:29': 100, '27 09:15': 120 }), filled(120, '27 09:15')],
  ["before the day's first price", '06 09:20', prices({ '05 15:29': 100, '06 09:30': 120 }), filled(120, '06 09:30')],
  ['on a price stamped after the close', '05 15:59', prices({ '05 15:00': 99, '05 15:59': 100, '06 09:15': 120 }), filled(120, '06 09:15')],
  ["on a daily bar's close", '05 15:30', DAILY, filled(120, '06 09:15')],
  ['on daily bars with no opens', '05 17:15', DAILY.map(({ open, ...rest }) => rest), filled(125, '06 15:30')],
  ['on daily closes', '06 00:00', prices({ '05 00:00': 90, '06 00:00': 100, '07 00:00': 120 }), filled(120, '07 00:00')],
  ['inside an hourly bar that outlasts the day', '05 15:45', [bar('05 14:15', 98, 99), bar('05 15:15', 99, 100), bar('06 09:15', 120, 121), bar('06 10:15', 121, 122)], filled(120, '06 09:15')],
  ['at the weekend, on weekly bars', '10 11:00', [bar('05 00:00', 90, 100), bar('12 00:00', 120, 125), bar('19 00:00', 130, 135)], filled(120, '12 09:15')],
])('a market order %s fills at the next traded price, as an amo or without the rules', async (_, when, rows, expected) => {
  expect((await ordersAt(when, rows, [MARKET], WITHOUT_RULES)).orders).toMatchObject([expected]);
  expect((await ordersAt(when, rows, [{ variety: 'amo' }])).orders).toMatchObject([expected]);
});

test('with the rules, a regular order after the close is rejected, unless daily prices leave it no other time', async () => {
  const rejected = { status: 'rejected', message: expect.stringMatching(/market is closed.*amo/) };
  expect((await ordersAt('05 17:15', OVERNIGHT, [MARKET])).orders).toMatchObject([rejected]);
  const { orders } = await ordersAt('05 15:30', DAILY, [MARKET, { variety: 'regular' }]);
  expect(orders).toMatchObject([filled(120, '06 09:15'), rejected]);
});

test.each([
  ['in the session', '05 15:29:30', OVERNIGHT, filled(99, '05 15:29:30'), {}],
  [
    'while evening prices go on',
    '05 20:02',
    prices({ '05 20:00': 100, '05 20:05': 101 }),
    filled(100, '05 20:02'),
    WITHOUT_RULES,
  ],
])('a market order %s fills at once', async (_, when, rows, expected, args) => {
  expect((await ordersAt(when, rows, [MARKET], args)).orders).toMatchObject([expected]);
});

test('limit orders placed after the close meet the next session, and keep none of the gap', async () => {
  const limits = [
    { price: 125 },
    { price: 112 },
    { price: 101 },
    { price: 125, validity: 'IOC' },
    { price: 125, variety: 'amo' },
  ];
  const run = await ordersAt('05 17:15', OVERNIGHT, limits, WITHOUT_RULES);
  expect(run.orders).toMatchObject([
    filled(120, '06 09:15'),
    filled(112, '06 09:16'),
    { status: 'open' },
    { status: 'canceled', message: 'IOC: the market was not trading.' },
    filled(120, '06 09:15'),
  ]);
  expect(run.net_pnl).toBe(-22);
});

test('an order after the last close of the data never fills', async () => {
  const code = ({ toTheEnd, order }) => toTheEnd().finally(() => order('BUY'));
  expect(await (await blinkx()).run(code, { replay_json: { '2885_NSE': DAILY } })).toMatchObject({
    orders: [{ status: 'open', message: expect.stringMatching(/^Held for the next traded price/) }],
    positions: [],
    warnings: [expect.stringContaining('never filled')],
  });
});

test('an order in a series that has ended never fills at its last price', async () => {
  const replay_json = { '2885_NSE': prices({ '05 10:00': 100 }), '1_NSE': prices({ '05 10:00': 1, '05 15:00': 2 }) };
  const run = await (await blinkx()).run(ordering('05 14:00', MARKET), { replay_json });
  expect(run.orders).toMatchObject([{ status: 'open' }]);
});

test("on the venue's candles, an evening order fills at the next day's open", async () => {
  const { run, call } = await blinkx();
  const { candles } = await call('get_historical_candles', {
    symbol: '2885',
    timeframe: '1h',
    start: '2026-01-06',
    limit: 1,
  });
  const code = ordering('05 17:15', { variety: 'amo' });
  const { orders } = await run(code, { replay_start: '2026-01-05', replay_end: '2026-01-07', replay_timeframe: '1h' });
  expect(orders).toMatchObject([filled(candles.rows[0][candles.columns.indexOf('open')], '06 09:15')]);
});

/** A live run whose feed gives `priceNow()`, and says that it last traded at `tradedAt`. */
async function liveRun(when, tradedAt, priceNow, code, args = {}) {
  setClock(ist(when));
  const quote = () => ({ last_price: priceNow(), last_trade_time: `2026-01-${tradedAt}`, ohlc: {} });
  const venue = ({ path }) => (path.includes('/quote') ? reply({ 'NSE:RELIANCE': quote() }) : undefined);
  return (await blinkx({ venue, timing: { backoffMs: 20 } })).run(code, args);
}

test.each([
  ['after hours', '05 17:15', '05 15:29:59', 'open', 'rejected'],
  ['on a Sunday', '11 11:00', '09 15:29:59', 'open', 'rejected'],
  ['on a holiday', '26 11:00', '23 15:29:59', 'open', 'open'],
  ['in the session', '05 11:00', '05 10:59:00', 'filled', 'filled'],
])(
  'a live market order %s fills only at a price of this session',
  async (_, when, tradedAt, status, statusWithRules) => {
    const code = ({ order, sleep }) => order('BUY').then(() => sleep(0.15));
    expect(await liveRun(when, tradedAt, () => 100, code, WITHOUT_RULES)).toMatchObject({
      complete: true,
      orders: [{ status }],
    });
    expect(await liveRun(when, tradedAt, () => 100, code)).toMatchObject({
      complete: true,
      orders: [{ status: statusWithRules }],
    });
  },
);

test('a live order held at the open fills when the price moves', async () => {
  // The first request follows the key, and the second asks when it traded.
  const feed = [100, 100, 100, 100];
  const code = async ({ order, store, sleep }) => {
    await order('BUY');
    while (store['2885_NSE'] !== 120) await sleep(0.02);
  };
  const run = await liveRun('06 09:15', '05 15:29:59', () => feed.shift() ?? 120, code);
  expect(run.orders).toMatchObject([{ status: 'filled', average_price: 120, message: expect.stringMatching(/^Held/) }]);
});
