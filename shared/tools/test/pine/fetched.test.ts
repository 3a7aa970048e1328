import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { CROSS, FIVE_DAYS, indicator, strategy } from './scripts.ts';
import { FUNDING_RATE, HOURLY, LISTED, NOW, onVenue } from './venue.ts';

const START = LISTED + 100 * DAY;
const CHART = { symbol: 'BTC', timeframe: '60', start: isoTime(START) };
const openAt = (time) => HOURLY.BTC.find(([open]) => open === time)[1];
const closeAt = (coin, time) => HOURLY[coin].find(([open]) => open === time - HOUR)[4];

/** Buys at 01:00 and sells at 11:00, so it pays the funding of 08:00. The order comes to two lots of 0.25. */
const MORNING = `
if time == ${START}
    strategy.entry("In", strategy.long, 0.6)
if time == ${START + 10 * HOUR}
    strategy.close("In")`;

test("the headline has TradingView's costs, and return_after_costs_pct the rest", async () => {
  const { call } = await onVenue();
  const run = (args) => call('backtest', { ...CHART, pine: strategy(MORNING, 'initial_capital = 100'), ...args });
  const entry = openAt(START + HOUR);
  const exit = openAt(START + 11 * HOUR);
  const gross = 0.5 * (exit - entry);
  const fee = 0.5 * (entry + exit) * 0.002;
  const funding = 0.5 * openAt(START + 8 * HOUR) * FUNDING_RATE;
  const figures = (headline, afterCosts, paid = 0) => ({
    total_return_pct: expect.closeTo(headline, 8),
    return_after_costs_pct: expect.closeTo(afterCosts, 8),
    total_funding: expect.closeTo(paid, 8),
  });
  const result = await run({});
  expect(result).toMatchObject(figures(gross, gross - fee - funding));
  expect(result.assumptions).toMatchObject({ tick_size: 0.01, lot_size: 0.25, fees: 0 });
  expect(await run({ funding: true })).toMatchObject(figures(gross - funding, gross - fee - funding, funding));
  expect(await run({ funding: false })).toMatchObject(figures(gross, gross - fee));
  expect(await run({ fees: 0 })).toMatchObject(figures(gross, gross - funding));
  const own = strategy(MORNING, 'initial_capital = 100, commission_value = 0.1');
  expect(await run({ pine: own })).toMatchObject(figures(gross - fee / 2, gross - fee / 2 - funding));
});

test('request.security fetches a higher timeframe with its own warm-up, and another symbol', async () => {
  const { call, failure, fetches } = await onVenue();
  const pine = strategy(`
plot(request.security(syminfo.tickerid, "D", ta.sma(close, 90)), "Mean")
plot(request.security(syminfo.tickerid, "D", close[1], lookahead = barmerge.lookahead_on), "Yesterday")
plot(request.security(syminfo.tickerid, "W", close), "Week")
plot(request.security("SAMPLE:ETHUSDT.P", timeframe.period, close), "Other")`);
  const result = await call('backtest', { symbol: 'BTC', timeframe: '1h', period: '2d', pine });
  expect(fetches).toEqual(['BTC 1h', 'BTC 1d', 'ETH 1h']);
  expect(result.assumptions.warm_up_bars).toBe(1000);
  const today = LISTED + 120 * DAY;
  const mean = Array.from({ length: 90 }, (_, back) => closeAt('BTC', today - back * DAY)).reduce((a, b) => a + b) / 90;
  // That day is a Monday.
  const yesterday = closeAt('BTC', today);
  expect(result.plots).toEqual({
    Mean: expect.closeTo(mean, 6),
    Yesterday: yesterday,
    Week: yesterday,
    Other: closeAt('ETH', NOW - HOUR / 2),
  });
  const unlisted = await failure('backtest', { ...CHART, pine: pine.replace('ETH', 'XYZ') });
  expect(unlisted).toMatchObject({ code: 'not_found', message: expect.stringMatching(/line 7.*XYZ/) });
});

test('a symbol that cannot be had fails the call only if the script reads it', async () => {
  const { call, failure } = await onVenue();
  const pine = strategy('filter = input.bool(false)\nplot(filter ? request.security("XYZ", "D", close) : 7, "Level")');
  for (const data of [CHART, { ohlcv_json: FIVE_DAYS }]) {
    expect((await call('backtest', { ...data, pine })).plots).toEqual({ Level: 7 });
    expect((await failure('backtest', { ...data, pine, inputs: { filter: true } })).message).toMatch(/line 4.*XYZ/i);
  }
});

test('a mistake is refused before any fetch', async () => {
  const { failure, fetches } = await onVenue();
  const pine = strategy(CROSS);
  await failure('backtest', { ...CHART, pine: strategy('plot(nothing)') });
  await failure('backtest', { ...CHART, pine, inputs: { nothing: 1 } });
  await failure('backtest', { ...CHART, pine, timezone: 'Asia/Tokyo' });
  await failure('run_parameter_sweep', { ...CHART, pine, grid: { Fast: [2.5] } });
  await failure('sample_get_indicators', { symbol: 'BTC', timeframe: '1h', pine: indicator('plot(nothing)') });
  expect((await failure('backtest', { pine })).message).toMatch(/^symbol is required/);
  expect(fetches).toEqual([]);
  const inEuros = await failure('backtest', { ...CHART, pine: strategy(CROSS, 'currency = currency.EUR') });
  expect(inEuros.message).toMatch(/"EUR".*priced in USDT/);
});

test("a sweep's rows equal their backtests, whatever warm-up and timeframe the others need", async () => {
  const { call, fetches } = await onVenue();
  const body = `
length = input.int(10)
higher = input.timeframe("240")
trend = request.security(syminfo.tickerid, higher, ta.rma(close, length))
strategy.entry("In", (close > trend) == (bar_index % 7 > 0) ? strategy.long : strategy.short)`;
  const base = { ...CHART, pine: strategy(body) };
  const result = await call('run_parameter_sweep', { ...base, grid: { length: [10, 80], higher: [240, '1d'] } });
  expect(fetches).toEqual(['BTC 1h', 'BTC 4h', 'BTC 1d']);
  expect(result.best.columns).toContain('return_after_costs_pct');
  for (const { length, higher, ...figures } of records(result.best)) {
    expect(await call('backtest', { ...base, inputs: { length, higher } })).toMatchObject(figures);
  }
});

test("a sweep's verdict is on the return after costs", async () => {
  const { call } = await onVenue();
  // The script is told the small rises in advance. They are real timing, and less than the fees.
  const rises = HOURLY.BTC.filter(([time, open, , , close]) => time > START && close > open && close < 1.003 * open);
  const body = `
size = input.int(1)
var rises = array.from(${rises.map(([time]) => time)})
if rises.includes(time_close)
    strategy.entry("In", strategy.long, size)
else
    strategy.close("In")`;
  const result = await call('run_parameter_sweep', {
    ...CHART,
    pine: strategy(body),
    grid: { size: [1, 2] },
    walk_forward: true,
  });
  for (const figures of [records(result.best)[0], result.walk_forward]) {
    expect(figures.total_return_pct).toBeGreaterThan(0);
    expect(figures.return_after_costs_pct).toBeLessThan(0);
  }
  expect(result.verdict).toMatch(/made no money after costs.*did not hold up: it made no money/);
});

test("get_indicators gives a script's plots as columns", async () => {
  const { call, failure } = await onVenue();
  const chart = { symbol: 'BTC', timeframe: '1h', count: 3 };
  const pine = indicator(`
plot(ta.sma(close, input.int(5, "Length")), "Mean")
plot(na, "close")
plot(request.security("ETHUSDT", "D", close), "1")`);
  const { values, complete } = await call('sample_get_indicators', { ...chart, pine, inputs: { Length: 8 } });
  const own = await call('sample_get_indicators', { ...chart, indicators: [{ name: 'sma', params: { period: 8 } }] });
  expect([complete, values.columns]).toEqual([true, ['time', 'close', 'Mean', 'close 2', '1']]);
  expect(values.rows).toEqual(own.values.rows.map((row) => [...row, null, closeAt('ETH', LISTED + 120 * DAY)]));
  const onDays = '//@version=6\nindicator("Days", timeframe = "D", timeframe_gaps = false)\nplot(ta.sma(close, 100))';
  const days = await call('sample_get_indicators', { ...chart, pine: onDays });
  const daily = await call('sample_get_indicators', {
    ...chart,
    timeframe: '1d',
    indicators: [{ name: 'sma', params: { period: 100 } }],
  });
  expect(days.values.rows.at(-1)[2]).toBe(daily.values.rows.at(-1)[2]);
  const refusal = async (args) => (await failure('sample_get_indicators', { ...chart, ...args })).message;
  expect(await refusal({ pine: strategy(CROSS) })).toMatch(/Give it to `backtest`/);
  expect(await refusal({ pine, indicators: ['rsi'] })).toMatch(/not both/);
});

test('where only reads are allowed, get_indicators still answers, but runs no script', async () => {
  const { call, failure, client } = await onVenue(['--max-risk', 'read']);
  const chart = { symbol: 'BTC', timeframe: '1h' };
  expect((await call('sample_get_indicators', chart)).values.rows).toHaveLength(1);
  const refusal = await failure('sample_get_indicators', { ...chart, pine: indicator('plot(close)') });
  expect(refusal).toMatchObject({ code: 'policy_denied' });
  expect((await client.listResources()).resources.map(({ uri }) => uri)).not.toContain('marketglass://guides/pine');
});

test('the guide is a resource, and its script runs', async () => {
  const { client, call } = await onVenue();
  const uri = 'marketglass://guides/pine';
  expect((await client.listResources()).resources).toContainEqual(
    expect.objectContaining({ uri, mimeType: 'text/markdown' }),
  );
  const [{ text }] = (await client.readResource({ uri })).contents;
  const [pine] = /```pine.*?```/s.exec(text);
  expect((await call('backtest', { ...CHART, pine })).total_trades).toBeGreaterThan(0);
});
