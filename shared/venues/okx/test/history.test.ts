import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { connectOkx } from './setup.ts';

const YESTERDAY = Date.now() - DAY;
const daysAgo = (days) => isoTime(Date.now() - days * DAY);
const NO_FUNDING_BILLS = { 'asset/bills': [], 'asset/bills-history': [] };

function bills(...rows) {
  const blank = { ccy: 'USDT', instType: 'SWAP', subType: '', balChg: '0', posBalChg: '0', pnl: '0', fee: '0' };
  return rows.map((row, index) => ({ ...blank, billId: String(900 - index), ts: YESTERDAY - index, ...row }));
}

test('each bill is split so that funding, fees and transfers are never profit', async () => {
  const { list } = await connectOkx({
    ...NO_FUNDING_BILLS,
    'account/bills-archive': bills(
      { type: '2', pnl: '120', fee: '-3', balChg: '617', posBalChg: '-500' },
      { type: '2', instType: 'SPOT', fee: '0.5', balChg: '200.5' },
      { type: '8', pnl: '-7', posBalChg: '-7' },
      { type: '7', pnl: '-2', balChg: '-2' },
      { type: '5', pnl: '-40', posBalChg: '-40' },
      { type: '6', balChg: '-60', posBalChg: '60' },
      { type: '999', pnl: '9', balChg: '9' },
    ),
  });
  const { rows, warnings } = await list('ledger', 'entries');
  expect(rows.map(({ type, amount }) => `${type} ${amount}`).sort()).toEqual([
    'fee -2',
    'fee -3',
    'fee 0.5',
    'funding -7',
    'other 9',
    'realized_pnl -40',
    'realized_pnl 120',
    'trade 200',
    'transfer -60',
  ]);
  expect(warnings.join()).toContain('the totals may lack them: 9 USDT of "999"');
});

test.each([
  ['was given money', { 'account/bills-archive': bills({ type: '12', balChg: '-150' }) }],
  ['holds money', { 'account/balance': [{ details: [{ ccy: 'USDT', eq: '150', stgyEq: '150' }] }] }],
])('the ledger is incomplete when a bot %s', async (_name, replies) => {
  const { complete, warnings } = await (await connectOkx(replies)).list('ledger', 'entries');
  expect([complete, ...warnings]).toEqual([false, expect.stringContaining('not what the bots made')]);
});

test('funding bills page by time without losing rows that share a millisecond', async () => {
  const deposit = { type: '1', ccy: 'USDT', balChg: '1' };
  const deposits = Array.from({ length: 150 }, (_, id) => ({
    ...deposit,
    billId: id,
    ts: YESTERDAY - Math.floor(id / 7),
  }));
  const { list, queriesTo } = await connectOkx({
    'account/bills-archive': [],
    'asset/bills': ({ after }) => deposits.filter(({ ts }) => ts < after).slice(0, 100),
    'asset/bills-history': [{ ...deposit, billId: 'old', type: '2', balChg: '-5', ts: Date.now() - 45 * DAY }],
  });
  const { rows, complete } = await list('ledger', 'entries', { start: daysAgo(50), limit: 200 });
  expect([rows.length, complete]).toEqual([151, true]);
  expect(rows.filter(({ type }) => type === 'withdrawal')).toMatchObject([{ amount: -5 }]);
  expect(queriesTo('asset/bills')[1].after).toBe(String(YESTERDAY - 13));
});

test('bills and fills say that they reach back only three months', async () => {
  const { list } = await connectOkx();
  for (const [tool, table] of [
    ['ledger', 'entries'],
    ['fills', 'fills'],
  ]) {
    const { complete, warnings } = await list(tool, table, { start: daysAgo(120) });
    const wholeFrom = Date.parse(/whole only from (\S+Z)/.exec(warnings.join())[1]);
    expect(complete).toBe(false);
    expect(Math.round((Date.now() - wholeFrom) / DAY)).toBeOneOf([89, 90]);
  }
});

test('a page of bills that repeats says from when the ledger is whole', async () => {
  const page = bills(...Array.from({ length: 100 }, () => ({ type: '8', pnl: '-1' })));
  const { call } = await connectOkx({ ...NO_FUNDING_BILLS, 'account/bills-archive': page });
  const { complete, warnings, funding_paid } = await call('okx_get_pnl', { currency: 'USDT' });
  expect([complete, funding_paid]).toEqual([false, 100]);
  expect(warnings.join()).toContain(`whole only from ${isoTime(YESTERDAY - 98)}`);
});

test('a fill on an expired future is sized by its family, and one with no size is named', async () => {
  const future = { instType: 'FUTURES', state: 'live', uly: 'BTC-USD', settleCcy: 'BTC', ctType: 'inverse' };
  const fill = { instType: 'FUTURES', side: 'buy', fillPx: '80000', fillSz: '8', fee: '0.00001', ts: YESTERDAY };
  const fills = [
    { ...fill, billId: '2', instId: 'BTC-USD-250328' },
    { ...fill, billId: '1', instId: 'LTC-USD-250328' },
  ];
  const { list, queriesTo } = await connectOkx({
    'public/instruments': [{ ...future, instId: 'BTC-USD-351228', ctVal: '100', ctMult: '1' }],
    'trade/fills-history': ({ instType }) => (instType === 'FUTURES' ? fills : []),
  });
  const { rows, complete, warnings } = await list('fills', 'fills');
  expect(Object.fromEntries(rows.map(({ id, quantity, fee }) => [id, [quantity, fee]]))).toEqual({
    2: [0.01, -0.00001],
    1: [null, -0.00001],
  });
  expect([complete, ...warnings]).toEqual([false, expect.stringContaining('LTC-USD-250328')]);
  const types = queriesTo('fills-history').map(({ instType }) => instType);
  expect(types.sort()).toEqual(['FUTURES', 'MARGIN', 'OPTION', 'SPOT', 'SWAP']);
});

test('past funding is paged to its start, which is stated', async () => {
  const { call } = await connectOkx();
  const { payments, reachesBackTo } = (await call('okx_get_payments')).answer;
  expect(payments).toHaveLength(92 * 3);
  expect(payments.at(-1).time - payments[0].time).toBe((92 * 3 - 1) * 8 * HOUR);
  expect(reachesBackTo).toBe(payments[0].time);
});

test("the simulated account's portfolio and profit are whole", async () => {
  const { call, queriesTo } = await connectOkx();
  expect(await call('okx_get_portfolio')).toMatchObject({ complete: true });
  expect(await call('okx_get_pnl', { currency: 'USDT' })).toMatchObject({
    complete: true,
    deposits: 1500,
    withdrawals: 251,
  });
  expect(queriesTo('bills-archive')).toHaveLength(2);
});
