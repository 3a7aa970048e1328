import { DAY, HOUR, isoTime, SECOND } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { expect, test } from 'vitest';
import { open, pick } from './harness.ts';

const END = Date.UTC(2026, 0, 31);
const SPAN = { start: END - 30 * DAY, end: END };
const spot = (result) => ({ error: [], result });
const NO_LOG = { 'account-log': { logs: [] } };

const spotRow = (type, amount, fee = '0', rest = {}) => ({
  time: END / SECOND - 1,
  type,
  asset: 'ZUSD',
  amount,
  fee,
  ...rest,
});

function logRow(id, info, rest = {}) {
  const where = { asset: 'usd', contract: 'pf_ethusd', margin_account: 'flex' };
  return { id, info, date: isoTime(END - HOUR), old_balance: 100, new_balance: 100, ...where, ...rest };
}

/** A thousand deposits, one a second back from the end. */
function longLedger({ ofs }) {
  const places = Array.from({ length: 50 }, (_, index) => Number(ofs) + index + 1);
  const rows = places.map((place) => [`L${place}`, spotRow('deposit', '1', '0', { time: END / SECOND - place })]);
  return spot({ ledger: Object.fromEntries(rows), count: 1000 });
}

test('ledger rows are split by what they hold', async () => {
  const ledger = {
    A: spotRow('margin', '40', '1.5'),
    B: spotRow('rollover', '0', '0.2'),
    C: spotRow('withdrawal', '-100', '4'),
    D: spotRow('earn', '1', '0.25', { subtype: 'reward', asset: 'SOL.F' }),
    E: spotRow('earn', '-5', '0', { subtype: 'allocation' }),
    F: spotRow('surprise', '2'),
    G: spotRow('deposit', '9', '0', { time: END / SECOND }),
  };
  const logs = [
    logRow(4, 'futures liquidation', { realized_pnl: -20, realized_funding: 0.5, fee: 1, liquidation_fee: 3 }),
    logRow(3, 'futures liquidation', { asset: 'pf_ethusd', new_balance: 0, realized_funding: 0.5 }),
    logRow(2, 'cross-exchange transfer', { contract: null, asset: 'xbt', new_balance: 100.3 }),
    logRow(1, 'interest payment', { contract: null, new_balance: 99.9, fee: 0.1 }),
  ];
  const { read } = await open({ Ledgers: spot({ ledger, count: 7 }), 'account-log': { logs } });
  const { items, complete, warnings } = await read('ledger', SPAN);
  expect(items.map(({ type, amount, asset }) => `${type} ${amount} ${asset}`)).toEqual([
    ...['realized_pnl 40 USD', 'fee -1.5 USD', 'fee -0.2 USD', 'withdrawal -104 USD', 'other 0.75 SOL'],
    ...['transfer -5 USD', 'other 2 USD'],
    ...['realized_pnl -20 USD', 'funding 0.5 USD', 'fee -1 USD', 'fee -3 USD', 'transfer 0.3 BTC', 'fee -0.1 USD'],
  ]);
  expect(new Set(items.map(({ id }) => id)).size).toBe(items.length);
  expect([complete, warnings]).toEqual([false, [expect.stringContaining('2 USD of "surprise"')]]);
});

test('a long ledger is paged with a fixed end', async () => {
  const { read, sentTo } = await open({ Ledgers: longLedger, ...NO_LOG });
  expect(await read('ledger', SPAN)).toMatchObject({ complete: true, count: 1000 });
  const times = `start=${SPAN.start / SECOND - 1}&end=${END / SECOND}`;
  expect(sentTo('Ledgers').map(({ body }) => body.replace(/^nonce=\d+&/, ''))).toEqual(
    Array.from({ length: 20 }, (_, page) => `${times}&ofs=${page * 50}`),
  );
});

test('when the rate counter is full, the ledger ends inside the call and says from when it is whole', async () => {
  // The counter never drains, so it has room for the key's details and five pages.
  const timing = { throttleWindowMs: HOUR, callMs: 4000 };
  const { read, sentTo } = await open({ Ledgers: longLedger, ...NO_LOG }, { timing });
  const warnings = [expect.stringMatching(/^Spot and Earn ledger entries from before 2026-01-30T23:55:50.*rate limit/)];
  const wholeFrom = END - 250 * SECOND + 1;
  expect(await read('ledger', SPAN)).toMatchObject({ complete: false, count: 250, wholeFrom, warnings });
  expect(sentTo('Ledgers')).toHaveLength(5);
});

test('a later page that is refused or empty keeps the rows before it', async () => {
  for (const later of [{ error: ['EAPI:Rate limit exceeded'] }, spot({ ledger: {}, count: 1000 })]) {
    const { read } = await open({ Ledgers: (form) => (form.ofs === '0' ? longLedger(form) : later), ...NO_LOG });
    expect(await read('ledger', SPAN)).toMatchObject({ complete: false, count: 50, wholeFrom: END - 50 * SECOND + 1 });
  }
});

test("a key's own date limit is reported", async () => {
  const GetApiKeyInfo = spot({ permissions: [], query_from: String((END - DAY) / SECOND), query_to: '0' });
  const { read } = await open({ GetApiKeyInfo });
  expect(await read('ledger', SPAN)).toMatchObject({ complete: false, wholeFrom: END - DAY });
});

test('the futures log is paged by id', async () => {
  const rows = Array.from({ length: 1200 }, (_, index) =>
    logRow(1200 - index, 'futures trade', { fee: 1, new_balance: 99 }),
  );
  const log = ({ to = 1200, count }) => ({ logs: rows.filter(({ id }) => id <= to).slice(0, count) });
  const { read, sentTo } = await open({ Ledgers: spot({ ledger: {}, count: 0 }), 'account-log': log });
  expect(await read('ledger', SPAN)).toMatchObject({ complete: true, count: 1200 });
  expect(sentTo('account-log').map(({ query }) => query.to)).toEqual([undefined, '200']);
});

test('futures fills that share a millisecond across pages all come, on an expired contract too', async () => {
  const all = Array.from({ length: 150 }, (_, index) => ({
    fill_id: String(index),
    symbol: 'fi_xbtusd_260130',
    side: 'buy',
    size: 5000,
    price: 100_000,
    fillTime: new Date(END - DAY - Math.floor(index / 3)).toISOString(),
  }));
  const fills = ({ lastFillTime }) => ({ fills: all.filter(({ fillTime }) => fillTime < lastFillTime).slice(0, 100) });
  const answer = await (await open({ fills })).read('fills', { ...SPAN, symbol: 'BTC', market: 'futures' });
  expect(answer).toMatchObject({ complete: true, count: 150 });
  expect(answer.items[0]).toMatchObject({ symbol: 'FI_XBTUSD_260130', market: 'future', quantity: 0.05, fee: null });
});

test('spot candles name the bars beyond their reach, and futures candles page to the end', async () => {
  const { read, sentTo } = await open();
  const end = Math.floor(Date.now() / DAY) * DAY - DAY;
  const range = { timeframe: timeframeOf(HOUR), start: end - 100 * DAY, end };
  const spotBars = await read('candles', { ...range, symbol: 'BTC/USD' });
  expect(spotBars).toMatchObject({ complete: false, gaps: [{ start: range.start }] });
  expect(spotBars.count + spotBars.gaps[0].bars).toBe(2400);
  expect(spotBars.warnings.at(-1)).toContain('latest 720');
  expect(sentTo('OHLC')).toHaveLength(1);
  expect(await read('candles', { ...range, symbol: 'BTC/USD:USD' })).toMatchObject({ complete: true, count: 2400 });
  expect(sentTo('PF_XBTUSD/1h')).toHaveLength(2);
});

test('funding is a fraction, paid at the end of its hour', async () => {
  const rates = [{ timestamp: isoTime(END), fundingRate: 0.8, relativeFundingRate: 0.00001 }];
  const tickers = [
    { symbol: 'PF_XBTUSD', indexPrice: 80_000, fundingRate: 0.8 },
    { symbol: 'PI_XBTUSD', indexPrice: 80_000, fundingRate: 2.5e-10 },
  ];
  const { read } = await open({ historicalfundingrates: { rates }, tickers: { tickers } });
  const { payments } = await read('candles', { symbol: 'PF_XBTUSD', start: END, end: END + DAY });
  expect(payments).toEqual([{ time: END + HOUR, rate: 0.00001 }]);
  expect(pick((await read('fundingRates', ['PF_XBTUSD', 'BTC/USD:BTC'])).items, 'rate', 'intervalHours')).toEqual([
    [0.00001, 1],
    [0.00002, 1],
  ]);
});

test('a perpetual with no funding rate is named once', async () => {
  const { read } = await open({ tickers: { tickers: [{ symbol: 'PF_XBTUSD', indexPrice: 80_000 }] } });
  expect(await read('fundingRates', ['PF_XBTUSD'])).toMatchObject({
    items: [],
    complete: false,
    warnings: ['Kraken gives no funding rate for PF_XBTUSD.'],
  });
});
