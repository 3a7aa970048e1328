import { DAY, HOUR } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F, M, refuse, S } from './support.ts';

const TOOL = 'btse_get_trade_history';
const PATH = `${F}/user/trade_history`;
const START = Date.UTC(2026, 0, 1);
const JANUARY = { market: 'futures', start: '2026-01-01', end: '2026-01-31' };

const fill = (timestamp, index) => ({
  tradeId: `t${index}`,
  orderId: 'o',
  timestamp,
  symbol: 'BTC-PERP',
  side: 'SELL',
  price: 0,
  size: 900,
  filledPrice: 60_000,
  filledSize: 30,
  feeAmount: 0.009,
  feeCurrency: 'USDT',
  realizedPnl: 0,
  contractSize: 0.00001,
  positionId: 'BTC-PERP-USDT|LONG',
});
const everyMs = (step, length) => Array.from({ length }, (_, index) => fill(START + index * step, index));

function venue(fills, { keeps = 'newest', edges = 'included' } = {}) {
  return ({ query }) => {
    const end = Number(query.endTime);
    const start = Math.max(Number(query.startTime), end - 7 * DAY);
    const inside = fills.filter(({ timestamp: at }) =>
      edges === 'included' ? at >= start && at <= end : at > start && at < end,
    );
    return keeps === 'newest' ? inside.slice(-query.count).reverse() : inside.slice(0, query.count);
  };
}

async function allPages(call, args) {
  const rows = [];
  for (let cursor; ; ) {
    const page = await call(TOOL, { ...args, count: 5000, cursor });
    rows.push(...records(page.fills));
    cursor = page.next_cursor;
    if (!cursor) return { ...page, rows };
  }
}

test.each([
  { keeps: 'newest', edges: 'included' },
  { keeps: 'newest', edges: 'excluded' },
  { keeps: 'oldest', edges: 'included' },
  { keeps: 'oldest', edges: 'excluded' },
])('crosses the 7-day window and the row cap when a reply keeps the $keeps and edges are $edges', async (reading) => {
  const fills = everyMs(HOUR / 4, 30 * 96 + 1);
  const { call, sentTo } = await btse({ [PATH]: venue(fills, reading) });
  const { rows, ...last } = await allPages(call, JANUARY);
  expect(rows.map(({ id }) => id)).toEqual(
    fills
      .slice(0, -1)
      .map(({ tradeId }) => tradeId)
      .reverse(),
  );
  expect(last).toMatchObject({
    total: 2880,
    complete: true,
    start: '2026-01-01T00:00:00Z',
    end: '2026-01-31T00:00:00Z',
  });
  expect(rows[0]).toMatchObject({ symbol: 'BTC-PERP', side: 'sell', price: 60_000, quantity: 0.0003 });
  // Later pages come from the cache.
  expect(sentTo(PATH)).toHaveLength(13);
  expect(sentTo(PATH).every(({ query }) => query.includeOld === 'true' && query.count === '500')).toBe(true);
});

test('gives the 20 newest of the last week by default, and says that spot needs a symbol', async () => {
  const { call, failure, sentTo } = await btse();
  const result = await call(TOOL);
  expect(result.total).toBeGreaterThan(500);
  expect(result).toMatchObject({ complete: false, warnings: [expect.stringContaining('Spot fills are missing')] });
  expect(result.fills.rows).toHaveLength(20);
  expect(Date.now() - Date.parse(records(result.fills)[0].time)).toBeLessThan(2 * HOUR);
  expect(sentTo(PATH).filter(({ query }) => Number(query.endTime) > Date.now())).toEqual([]);
  expect(await failure(TOOL, { market: 'spot' })).toMatchObject({ code: 'invalid_input' });
});

test("a symbol brings its spot and futures fills and no other market's", async () => {
  const { call, sentTo } = await btse();
  const result = await call(TOOL, { symbol: 'ethusdt' });
  expect(new Set(records(result.fills).map(({ symbol }) => symbol))).toEqual(new Set(['ETH-USDT', 'ETH-PERP']));
  expect(result.complete).toBe(true);
  expect([sentTo(`${S}/user/trade_history`)[0].query.symbol, sentTo(PATH)[0].query.symbol]).toEqual([
    'ETH-USDT',
    'ETH-PERP',
  ]);
});

test('spot fills are an error, not none, when the market list is down', async () => {
  const { failure } = await btse({ [`${M}/markets`]: {} });
  expect(await failure(TOOL, { symbol: 'BTC-USDT' })).toMatchObject({ code: 'bad_reply' });
});

test.each([
  ['a failure', () => refuse(500, -11, 'System error')()],
  ['a repeated page', (fills) => fills.slice(-10)],
])('%s halfway says from when the answer is whole', async (_name, fault) => {
  const fills = everyMs(DAY, 30);
  const reply = (request) => (request.query.startTime < START + 10 * DAY ? fault(fills) : venue(fills)(request));
  const result = await (await btse({ [PATH]: reply })).call(TOOL, JANUARY);
  expect(result).toMatchObject({ total: 16, complete: false });
  expect(result.warnings).toEqual([expect.stringContaining('fills before 2026-01-14T23:58:00Z are missing')]);
});

test('says so when one millisecond holds more fills than a reply', async () => {
  const result = await (await btse({ [PATH]: venue(everyMs(0, 600)) })).call(TOOL, JANUARY);
  expect(result).toMatchObject({ total: 500, complete: false });
});

test('a range of many years stops at a bounded number of requests', async () => {
  const { call, sentTo } = await btse({ [PATH]: [] });
  expect(await call(TOOL, { market: 'futures', start: '2001-01-01' })).toMatchObject({ complete: false });
  expect(sentTo(PATH)).toHaveLength(120);
});

test.each([{ start: '2026-02-01', end: '2026-01-01' }, { start: '2999-01-01' }])(
  'refuses the range %j',
  async (range) => {
    expect(await (await btse()).failure(TOOL, range)).toMatchObject({ code: 'invalid_input' });
  },
);

test("totals sums the whole range's fees by currency, and says when one is unknown", async () => {
  const paid = everyMs(HOUR, 30).map((row, index) => ({
    ...row,
    feeAmount: 0.1,
    feeCurrency: index < 27 ? 'USDT' : 'BTC',
  }));
  const result = await (await btse({ [PATH]: venue(paid) })).call(TOOL, { ...JANUARY, count: 2 });
  expect(records(result.totals)).toEqual([
    { fee_currency: 'BTC', fills: 3, fees: 0.3 },
    { fee_currency: 'USDT', fills: 27, fees: 2.7 },
  ]);
  const gapped = await (await btse({ [PATH]: venue(paid.with(0, { ...paid[0], feeAmount: null })) })).call(
    TOOL,
    JANUARY,
  );
  expect(records(gapped.totals)).toContainEqual({ fee_currency: 'USDT', fills: 27, fees: null });
  expect(gapped).toMatchObject({ complete: false, warnings: [expect.stringMatching(/^1 of .* lack their fee/)] });
});

test.each(['realizedPnl', 'realizedPnL'])("reads a fill's profit under BTSE's spelling %s", async (key) => {
  const { call } = await btse({ [PATH]: venue([{ ...fill(START, 1), realizedPnl: undefined, [key]: -4.5 }]) });
  expect(records((await call(TOOL, JANUARY)).fills)).toMatchObject([{ realized_pnl: -4.5 }]);
});
