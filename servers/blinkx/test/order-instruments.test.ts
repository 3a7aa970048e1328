import { expect, test } from 'vitest';
import { blinkx, NO_KEYS, pricesAt, START, setClock, ticks } from './support.ts';

const LIST_HEADER = 'instrument_token,exchange_token,tradingsymbol,name,instrument_type,segment,exchange';
const CONTRACTS = [
  '1,501,RELIANCE26JAN1400PE,RELIANCE,PE,NFO-OPT,NFO',
  '2,502,RELIANCE26JANFUT,RELIANCE,FUT,NFO-FUT,NFO',
];
const withContracts = ({ path }) =>
  path.endsWith('/instruments/NFO') ? new Response([LIST_HEADER, ...CONTRACTS].join('\n')) : undefined;
const unreachable = () => new Response('', { status: 503 });

const buys =
  (...orders) =>
  async ({ order }) => {
    for (const [tradingsymbol, exchange] of orders) await order('BUY', { tradingsymbol, exchange });
  };
const keysOf = ({ orders }) => orders.map(({ status, price_key }) => (status === 'filled' ? price_key : status));

const SHARE = ['RELIANCE', 'NSE'];
const OTHERS = [
  ['RELIANCE26JAN1400PE', 'NFO'],
  ['RELIANCE26JAN1400PE'],
  ['RELIANCE26JANFUT', 'NFO'],
  ['NOSUCHCO', 'NSE'],
  ['INFY'],
  ['RELIANCE', 'BSE'],
  ['RELIANCE', 'NFO'],
  ['BSE:RELIANCE'],
  ['BSE:RELIANCE', 'NSE'],
  ['2885', 'BSE'],
  ['2885_NSE', 'NFO'],
  ['738561'],
];

test.each([
  ['tied by symbols', '2885_NSE', { RELIANCE: '2885_NSE' }, withContracts],
  ['tied by symbols, with no instrument list', '2885_NSE', { RELIANCE: '2885_NSE' }, unreachable],
  ['found in the instrument list', '2885_NSE', {}, withContracts],
  ['named by its series', 'RELIANCE', {}, withContracts],
])('a replay of one share, %s, fills no other instrument at its price', async (_, key, symbols, venue) => {
  const { run } = await blinkx({ env: NO_KEYS, venue });
  const result = await run(buys(SHARE, ...OTHERS), { replay_json: { [key]: ticks([1400]) }, symbols });
  expect(keysOf(result)).toEqual([key, ...OTHERS.map(() => 'rejected')]);
  expect(result.positions).toMatchObject([{ price_key: key, quantity: 1 }]);
});

test('with no instrument list, a symbol is not taken to mean the only series, and the run is incomplete', async () => {
  const result = await (await blinkx({ venue: unreachable })).replay(buys(['INFY']));
  expect(result).toMatchObject({
    complete: false,
    orders: [{ status: 'rejected', message: expect.stringContaining('pass symbols like {"INFY"') }],
  });
});

test('a malformed instrument list is named, and a run that traded without it is incomplete', async () => {
  const { run } = await blinkx({ venue: () => Response.json({}) });
  const share = await run(buys(SHARE), { replay_json: { RELIANCE: ticks([1400]) } });
  const put = await run(buys(['RELIANCE26JAN1400PE', 'NFO']), { replay_json: { RELIANCE26JAN1400PE: ticks([12]) } });
  expect([share.complete, put.complete]).toEqual([false, false]);
  for (const { warnings } of [share, put]) expect(warnings.join()).toMatch(/list could not be read/);
});

test('a put and a share on two exchanges each fill at their own series', async () => {
  const replay_json = { RELIANCE: ticks([1400]), RELIANCE_BSE: ticks([1401]), RELIANCE26JAN1400PE: ticks([12]) };
  const code = buys(['RELIANCE', 'NFO'], SHARE, ['RELIANCE', 'BSE'], ['RELIANCE26JAN1400PE', 'NFO']);
  const { orders } = await (await blinkx({ venue: withContracts })).run(code, { replay_json });
  expect(orders.map((row) => row.average_price)).toEqual([null, 1400, 1401, 12]);
});

test.each([
  ['historical', { replay_start: '2026-01-05' }],
  ['live', {}],
])("on %s prices, a tie to NSE does not stand for another exchange's instrument", async (_, args) => {
  setClock(START);
  const code = buys(SHARE, ['RELIANCE', 'BSE'], ['RELIANCE', 'NFO'], ['NOSUCHCO']);
  const { run } = await blinkx({ venue: withContracts, timing: { backoffMs: 250 } });
  const result = await run(code, { ...args, symbols: { RELIANCE: '2885_NSE' } });
  expect(keysOf(result)).toEqual(['2885_NSE', '2885_BSE', 'rejected', 'rejected']);
});

test("code that reads a key with no series gets no other series' price, and the run is incomplete", async () => {
  const result = await (await blinkx()).replay(async ({ store, log }) => log(store['1594_NSE']), [100], {
    code: 'LTP_STORE.get("1594_NSE")',
  });
  expect(result).toMatchObject({
    lines: ['undefined'],
    complete: false,
    warnings: [expect.stringContaining('1594_NSE')],
  });
});

test("the hosted tool's way of working, with no subscription and no order type, fills", async () => {
  const code = `
level = LTP_STORE.get('-1_NSE', 0)
if level > 26100:
    await func_place_order(tradingsymbol='-1', exchange='NSE', transaction_type='BUY', price=level, quantity=1)`;
  const { run, requests } = await blinkx({ env: NO_KEYS });
  const result = await run(code, { replay_json: ticks([26150]) });
  expect([result.orders, result.warnings, requests]).toMatchObject([[{ average_price: 26150 }], [], []]);
  expect(result.assumptions.instruments).toMatch(/^-1_NSE: an index.*a share with a lot of 1/);
});

const TERMS_HEADER = `${LIST_HEADER},lot_size,tick_size,strike,expiry`;
const withTerms = ({ path }) => {
  const rows = ['7,501,RELIANCE26JAN1400PE,RELIANCE,PE,NFO-OPT,NFO,500,0.05,1400,2026-01-27'];
  return path.endsWith('/instruments/NFO') ? new Response([TERMS_HEADER, ...rows].join('\n')) : undefined;
};
const PUT = { tradingsymbol: 'RELIANCE26JAN1400PE', exchange: 'NFO' };
const CALL = { tradingsymbol: 'NIFTY2610626000CE', exchange: 'NFO' };
const lotsAndTicks = [
  async ({ order }) => {
    for (const rest of [
      { price: 99.95 },
      { ...PUT, quantity: 1 },
      { ...PUT, quantity: 500 },
      CALL,
      { ...CALL, quantity: 65 },
    ])
      await order('BUY', rest);
  },
  { replay_json: { '2885_NSE': ticks([100]), RELIANCE26JAN1400PE: ticks([12]), NIFTY2610626000CE: ticks([120]) } },
];

test('lots and ticks come from the instrument list, and from the symbol for a contract that it lacks', async () => {
  const { orders, assumptions } = await (await blinkx({ venue: withTerms })).run(...lotsAndTicks);
  expect(orders.map(({ status, message }) => message ?? status)).toEqual([
    "price must be a multiple of 2885's tick size, 0.1 (given 99.95).",
    "quantity is in units, and must be a multiple of RELIANCE26JAN1400PE's lot size, 500 (given 1).",
    'filled',
    "quantity is in units, and must be a multiple of NIFTY2610626000CE's lot size, 65 (given 1).",
    'filled',
  ]);
  expect(orders[4]).toMatchObject({ product: 'nrml' });
  expect(assumptions.instruments).toBe(
    'NIFTY2610626000CE: taken from its symbol to be an option with a lot of 65 and a tick of 0.05.',
  );
});

test('with no key, supplied prices need no request, and the result says what was assumed', async () => {
  const { run, requests } = await blinkx({ env: NO_KEYS });
  const { orders, assumptions } = await run(...lotsAndTicks);
  expect([orders.map(({ status }) => status), requests]).toEqual([
    ['open', 'filled', 'filled', 'rejected', 'filled'],
    [],
  ]);
  expect(assumptions.instruments).toContain('2885_NSE: assumed to be a share with a lot of 1');
  expect(assumptions.instruments).toContain(
    'RELIANCE26JAN1400PE: taken from its symbol to be an option with a lot of 1',
  );
});

test('a share that has derivatives stopped trading at 15:15 in the autumn of 2026', async () => {
  const replay_json = Object.fromEntries(
    ['2885_NSE', '1594_NSE'].map((key) => [key, pricesAt({ '2026-09-01 15:20': 100 })]),
  );
  const { orders } = await (await blinkx({ venue: withContracts })).run(buys(SHARE, ['INFY']), { replay_json });
  expect(orders).toMatchObject([{ message: expect.stringContaining('09:15 to 15:15') }, { status: 'filled' }]);
});

test('a weekly index option stops at 15:30 on the day in its symbol, and an order above the freeze quantity warns', async () => {
  const symbols = ['NIFTY26D1526000PE', 'NIFTY26D2226000PE'];
  const replay_json = Object.fromEntries(symbols.map((symbol) => [symbol, pricesAt({ '2026-12-15 15:35': 90 })]));
  const { orders, warnings } = await (await blinkx({ env: NO_KEYS })).run(
    async ({ order }) => {
      await order('BUY', { tradingsymbol: symbols[0], quantity: 1820 });
      await order('BUY', { tradingsymbol: symbols[1], quantity: 1755 });
      await order('BUY', { tradingsymbol: symbols[1], quantity: 1820 });
    },
    { replay_json },
  );
  expect(orders).toMatchObject([
    { status: 'rejected', message: expect.stringContaining('09:15 to 15:30') },
    { status: 'filled' },
    { status: 'filled' },
  ]);
  expect(warnings).toEqual([
    "1 order was rejected. An order's message says why.",
    expect.stringMatching(/^Order 3 was for 1820 units.* at most 1800 of NIFTY/),
  ]);
});
