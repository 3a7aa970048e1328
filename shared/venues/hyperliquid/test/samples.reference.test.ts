import { readFileSync } from 'node:fs';
import { sum } from '@marketglass/core/decimal';
import { referencePath } from '@marketglass/testing/reference';
import { expect, test } from 'vitest';
import { createSimulator } from '../src/simulator/index.ts';
import { paged, start } from './mock.ts';

const sample = (name) => JSON.parse(readFileSync(referencePath('exchanges', 'hyperliquid', `${name}.json`), 'utf8'));
const byDex = (type) => (query) => sample(query.dex ? `${type}.${query.dex}` : type);
const samplesOf = (...types) => Object.fromEntries(types.map((type) => [type, sample(type)]));

/** The sender of the sample's spot transfer. */
const env = { HYPERLIQUID_ADDRESS: '0x2ba553d9f990a3b66b03b2dc0d030dfc1c061036' };
const SPAN = { start: '2023-01-01', end: '2025-01-01' };

const EMPTY = {
  ...samplesOf('userRole', 'userAbstraction', 'spotMetaAndAssetCtxs'),
  ...sample('empty'),
  metaAndAssetCtxs: byDex('metaAndAssetCtxs'),
};

const FULL = {
  ...EMPTY,
  ...samplesOf('perpDexs', 'spotClearinghouseState', 'userVaultEquities'),
  clearinghouseState: byDex('clearinghouseState'),
  frontendOpenOrders: ({ dex }) => (dex ? [] : sample('frontendOpenOrders')),
  userFillsByTime: paged([...sample('userFillsByTime.2023'), ...sample('userFillsByTime')]),
  userFunding: paged(sample('userFunding')),
  userNonFundingLedgerUpdates: paged(sample('userNonFundingLedgerUpdates')),
};

test('net worth', async () => {
  const { rows, ...portfolio } = await (await start(FULL, { env })).list('get_portfolio', 'assets');
  // USDC: 1,182.312496 on the main dex + 83.307638 on xyz + 2.77363 in spot.
  expect(rows).toContainEqual(expect.objectContaining({ asset: 'USDC', quantity: 1268.393764 }));
  // The vaults add 688,536.031488 + 100.003834, and 0.00959057 HYPE at 37.826 adds 0.362773. The sum is given in cents.
  expect(portfolio).toMatchObject({ net_worth: 689_904.79, complete: true });
});

test('net profit', async () => {
  const { call, list } = await start(FULL, { env });
  const { rows } = await list('get_ledger', 'entries', SPAN);
  const totalOf = (type) => sum(rows.filter((row) => row.type === type).map(({ amount }) => amount));
  // Profit: SUI -22.008732, INJ -10.711946, DOGE -3.47072 and ETH 0.19343. Fees: 0.01 and 0.050062.
  // Funding: 11.897859 in the daily rows and 75.635093 in the hourly one.
  expect(['realized_pnl', 'fee', 'funding', 'transfer'].map(totalOf)).toEqual([-35.997968, -0.060062, 87.532952, 0]);
  // -35.997968 - 0.060062 + 87.532952 = 51.474922. The withdrawal is 10.5 sent and its fee of 1.
  const totals = { net_pnl: 51.474922, deposits: 3_803_992.43, withdrawals: 11.5, complete: true };
  expect(await call('get_pnl', SPAN)).toMatchObject(totals);
});

test('positions, orders, fills and prices', async () => {
  const { list } = await start(FULL, { env });
  const positions = (await list('get_positions', 'positions')).rows;
  const of = (rows, name) => rows.find(({ symbol }) => symbol === name);
  expect(positions).toHaveLength(13);
  expect(of(positions, 'BTC')).toMatchObject({ side: 'short', quantity: 0.00785, mark_price: 26_961.2 });
  expect(of(positions, 'ETH')).toMatchObject({ side: 'long', liquidation_price: null });
  expect(of(positions, 'xyz:XYZ100')).toMatchObject({ margin_mode: 'isolated', leverage: 10, currency: 'USDC' });
  expect((await list('get_open_orders', 'orders')).rows).toMatchObject([
    { id: '3184595905', side: 'buy', type: 'limit', price: 10, quantity: 12.5 },
    { id: '3184595906', side: 'sell', type: 'stop_market', trigger_price: 9.995 },
    { id: '3184595907', side: 'sell', type: 'take_profit_market', trigger_price: 10.004 },
  ]);
  expect((await list('get_fills', 'fills', SPAN)).rows).toHaveLength(10);
  const tickers = (await list('get_tickers', 'tickers')).rows;
  expect(tickers).toHaveLength(19);
  expect(of(tickers, 'DOGE')).toMatchObject({ last: 14.314, mark_price: 14.3161, index_price: 14.32 });
  expect(of(tickers, 'PURR/USDC')).toMatchObject({ market: 'spot', last: 0.22695, volume: 65_824_101 });
});

test("an isolated position's margin is in the account's value", async () => {
  const { call } = await start({ ...EMPTY, clearinghouseState: sample('clearinghouseState.isolated') }, { env });
  expect(await call('get_portfolio')).toMatchObject({ net_worth: 83.31, complete: true });
});

test('an empty account is whole', async () => {
  const { call } = await start(EMPTY, { env });
  expect(await call('get_portfolio')).toMatchObject({ net_worth: 0, complete: true });
  expect(await call('get_pnl')).toMatchObject({ net_pnl: 0, complete: true });
});

test('each error has its code', async () => {
  const codes = [];
  for (const { http: status, body } of sample('errors')) {
    const { failure } = await start({ userRole: () => new Response(body ?? 'null', { status }) });
    codes.push((await failure('get_balances')).code);
  }
  expect(codes).toEqual(['invalid_input', 'rate_limited', 'venue_unavailable']);
});

/** The path and type of every value that is not null. */
function shapeOf(value, path = '') {
  if (value === null) return [];
  if (typeof value !== 'object') return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    shapeOf(inner, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

test.each([
  ['perpDexs'],
  ['userRole'],
  ['userAbstraction'],
  ['spotMetaAndAssetCtxs'],
  ['spotClearinghouseState'],
  ['frontendOpenOrders'],
  ['userFillsByTime'],
  ['userFunding'],
  ['clearinghouseState', 'clearinghouseState.isolated'],
  // No sample has a perpetual's volume in the coin or a withdrawal, so those fields follow the venue's API reference.
  ['metaAndAssetCtxs', 'metaAndAssetCtxs.xyz', ['[][].dayBaseVlm string']],
  ['userNonFundingLedgerUpdates', undefined, ['[].delta.nonce number']],
])("the simulator's %s has the recorded keys and types", async (type, file = type, unrecorded = []) => {
  const { venue, environment } = createSimulator();
  const body = JSON.stringify({ type, user: environment.HYPERLIQUID_ADDRESS });
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
  const simulated = new Set(shapeOf(await (await venue(new Request('http://localhost/info', init))).json()));
  const recorded = shapeOf(sample(file));
  expect(simulated.size).toBeGreaterThan(0);
  expect([...simulated].filter((field) => !recorded.includes(field))).toEqual(unrecorded);
});
