import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { blinkx, ist, pricesAt, START, setClock } from './support.ts';

const FOLDER = fileURLToPath(new URL('strategies', import.meta.url));
const strategy = (name) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const june = (clock) => `2026-06-01 ${clock}`;
const utc = (clock) => isoTime(ist(june(clock)));

test("a traceback names the strategy's own file", async () => {
  const code = 'def size():\n    return 1 / 0\nsize()';
  const folder = scratchFolder({ 'mine/gap fill.py': code });
  const { call } = await blinkx({ args: ['--allow-dir', folder] });
  const replay_json = { '2885_NSE': [{ time: june('10:00'), price: 100 }] };
  const { error } = await call('run_strategy', { code_file: 'mine/gap fill.py', replay_json });
  expect(error).toMatchObject({ type: 'ZeroDivisionError', line: 2 });
  expect(error.traceback).toMatch(
    /^ +File "gap fill.py", line 3.*File "gap fill.py", line 2, in size\n +return 1 \/ 0/s,
  );
});

test('an opening-range breakout with a trailed stop, from a file as Windows saves it', async () => {
  const bars = [
    ['09:15', 990, 996, 985, 992],
    ['09:20', 992, 999, 990, 995],
    ['09:25', 995, 997, 991, 994],
    ['09:30', 994, 998, 993, 997],
    ['09:35', 997, 1006, 996, 1005], // The buy stop at 1000 triggers. The exit starts at 985 and moves to 995.
    ['09:40', 1005, 1016, 1003, 1014], // It moves to 1004.
    ['09:45', 1014, 1022, 1012, 1020], // It moves to 1010.
    ['09:50', 1020, 1021, 1008, 1015], // The low reaches it.
    ['09:55', 1015, 1030, 1014, 1029],
  ].map(([clock, ...prices]) => [june(clock), ...prices].join());
  const folder = scratchFolder({
    'orb.py': `\uFEFF${strategy('opening_range.py').replaceAll('\n', '\r\n')}`,
    'bars.csv': ['time,open,high,low,close', ...bars].join('\n'),
    'token.txt': 'not-for-quoting',
  });
  const { call, failure, requests } = await blinkx({ args: ['--allow-dir', folder] });
  const args = { replay_file: 'bars.csv', symbols: { RELIANCE: '2885_NSE' }, starting_balance: 25_000 };
  const run = await call('run_strategy', { code_file: 'orb.py', ...args });
  expect([run.error, records(run.logs).map(({ message }) => message)]).toEqual([
    null,
    ['range 985 to 999', 'stop moved to 995', 'stop moved to 1004', 'stop moved to 1010', 'profit 1000'],
  ]);
  expect(records(run.orders)).toMatchObject([
    { type: 'stop_limit', average_price: 1000, filled_at: utc('09:40'), fee: 30.34 },
    { type: 'stop_market', trigger_price: 1010, average_price: 1010, filled_at: utc('09:55'), fee: 52.38 },
  ]);
  expect(run).toMatchObject({ gross_pnl: 1000, costs: 82.72, net_pnl: 917.28, free_funds: 25_917.28, complete: true });
  expect(run.charges).toMatchObject({
    brokerage: 40,
    stt: 25,
    exchange_fee: 6.17,
    sebi_fee: 0.2,
    stamp_duty: 3,
    gst: 8.35,
  });
  expect(records(run.trades)).toMatchObject([
    { side: 'long', quantity: 100, net_pnl: 917.28, exit_reason: 'stop_market' },
  ]);
  expect([run.assumptions.square_off, run.warnings]).toEqual([
    expect.stringContaining('15:20'),
    [expect.stringContaining('may refuse')],
  ]);
  expect(requests.map(({ method, path }) => `${method} ${path}`)).toEqual(['GET /instruments/NSE']);
  expect((await failure('run_strategy', { code_file: 'token.txt', ...args })).message).toMatch(/ends in \.py\.$/);
  expect((await failure('run_strategy', { code_file: `${FOLDER}/call_spread.py`, ...args })).code).toBe('permission');
});

test('a call spread, with its margin and charges worked by hand', async () => {
  const leg = (...prices) => prices.map((price, minute) => ({ time: june(`10:0${minute}`), price }));
  const replay_json = { NIFTY26JUN26000CE: leg(200, 215, 240, 300), NIFTY26JUN26200CE: leg(110, 118, 130, 150) };
  const run = await (await blinkx()).run(strategy('call_spread.py'), { replay_json, starting_balance: 60_000 });
  // Each fee is 20 + STT + 0.03553% + SEBI's fee + stamp duty + GST, on 13,000, 7,150, 8,450 and 15,600.
  expect(run.orders).toMatchObject([
    { side: 'buy', average_price: 200, filled_at: utc('10:00'), fee: 29.06 }, // 20 + 0 + 4.62 + 0.01 + 0 + 4.43
    { side: 'sell', average_price: 110, filled_at: utc('10:00'), fee: 37.61 }, // 20 + 11 + 2.54 + 0.01 + 0 + 4.06
    { side: 'buy', average_price: 130, filled_at: utc('10:02'), fee: 27.15 }, // 20 + 0 + 3.00 + 0.01 + 0 + 4.14
    { side: 'sell', average_price: 240, filled_at: utc('10:02'), fee: 53.16 }, // 20 + 23 + 5.54 + 0.02 + 0 + 4.60
  ]);
  // The spread blocks 13,000 of premium, and 2% of 26,200 on each of the 65 units that are sold.
  expect(run).toMatchObject({
    lines: ['free 12873.33', 'free 61153.02'],
    gross_pnl: 1300,
    costs: 146.98,
    net_pnl: 1153.02,
  });
});

test("the SDK's calls have its arguments, replies, statuses and exceptions, and send nothing that could trade", async () => {
  const { run, requests } = await blinkx();
  const replay_json = { '2885_NSE': pricesAt({ '05 10:00': 100, '05 10:01': 104, '06 10:00': 110, '07 10:00': 99 }) };
  const result = await run(strategy('sdk_calls.py'), { replay_json, starting_balance: 5000, cost_per_trade: 0 });
  expect([result.error, result.lines]).toEqual([null, ['checked']]);
  expect(result.warnings[0]).toMatch(/^5 calls to broker raised an exception/);
  expect(result.warnings.join()).toContain('from before its prices begin, at 2026-01-05T04:30:00Z');
  expect(requests.map(({ method, path }) => `${method} ${path}`)).toEqual(['GET /instruments/NSE']);
});

test("on BlinkX's candles, history reaches back before the replay and stops at its clock, and ohlc covers the whole day", async () => {
  const { run, call, requests } = await blinkx();
  const candlesOf = async (timeframe, start, end) =>
    records((await call('get_historical_candles', { symbol: 'INFY', timeframe, start, end, limit: 500 })).candles);
  const history = (broker, interval) =>
    broker('historical_data', { instrument_token: 408065, interval, from_date: '2026-01-05', to_date: '2026-01-09' });
  const seen = {};
  const code = async ({ broker, quotes, sleep }) => {
    await sleep(90);
    seen.ohlc = (await quotes('ohlc', 'NSE:INFY'))['NSE:INFY'].ohlc;
    seen.days = await history(broker, 'day');
    seen.hours = await history(broker, '60minute');
    seen.requests = requests.length;
    await sleep(13.5 * 60);
    seen.later = await history(broker, '60minute');
  };
  await run(code, { replay_start: '2026-01-06 11:00', symbols: ['1594_NSE'] });
  expect(requests.length).toBe(seen.requests);
  expect([seen.days, seen.hours, seen.later].map((candles) => [candles.length, candles.at(-1)[0]])).toEqual([
    [1, '2026-01-05 00:00:00+05:30'],
    [8, '2026-01-06 09:15:00+05:30'],
    [9, '2026-01-06 10:15:00+05:30'],
  ]);
  const minutes = await candlesOf('1m', '2026-01-06', '2026-01-06 11:02');
  const { open: shownOpen } = minutes.pop();
  expect(seen.ohlc).toEqual({
    open: minutes[0].open,
    high: Math.max(shownOpen, ...minutes.map(({ high }) => high)),
    low: Math.min(shownOpen, ...minutes.map(({ low }) => low)),
    close: seen.days[0][4],
  });
});

test('a live run reads quotes and closed candles from BlinkX, and its orders reach no route', async () => {
  setClock(START);
  const { run, requests } = await blinkx({ timing: { backoffMs: 250 } });
  const code = async ({ broker, quotes }) => {
    const { last_price, ohlc, depth, instrument_token } = (await quotes('quote', 'NSE:INFY'))['NSE:INFY'];
    expect([ohlc.low <= ohlc.high && ohlc.close > 0, depth.buy[0].price < depth.sell[0].price]).toEqual([true, true]);
    const candles = await broker('historical_data', {
      instrument_token,
      interval: '30minute',
      from_date: '2026-01-05',
      to_date: '2026-01-05',
    });
    expect(candles.map(([time]) => time)).toEqual(['2026-01-05 09:15:00+05:30']);
    const order = {
      variety: 'regular',
      exchange: 'NSE',
      tradingsymbol: 'INFY',
      transaction_type: 'BUY',
      quantity: 1,
      product: 'MIS',
    };
    const order_id = await broker('place_order', { ...order, order_type: 'LIMIT', price: Math.round(last_price / 2) });
    await broker('modify_order', { variety: 'regular', order_id, quantity: 2 });
    await broker('cancel_order', { variety: 'regular', order_id });
    for (const name of ['orders', 'trades', 'positions', 'holdings', 'margins']) await broker(name);
  };
  expect((await run(code)).orders).toMatchObject([{ status: 'canceled', quantity: 2 }]);
  expect(requests.filter(({ method, path }) => method !== 'GET' || !/\/(instruments|quote)/.test(path))).toEqual([]);
});
