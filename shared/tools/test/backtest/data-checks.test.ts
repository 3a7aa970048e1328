import { HOUR } from '@marketglass/core/time';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { scratchFolder } from '@marketglass/testing/scratch';
import { crossOf } from '@marketglass/testing/strategies';
import { describe, expect, test } from 'vitest';
import { backtester } from './server.ts';

const strategy_config = crossOf('sma', 2, 5);

describe('supplied candles', () => {
  const supplied = async (candles, args) =>
    (await backtester()).call('backtest', { strategy_config, ohlcv_json: toCsv(candles), ...args });

  test('a file is read only inside an allowed folder, and nothing is fetched', async () => {
    const folder = scratchFolder({ 'in/a.csv': toCsv(randomWalk('file', 100)), 'b.csv': 'secret' });
    const { call, failure, requests } = await backtester({ args: ['--allow-dir', `${folder}/in`] });
    expect(await call('backtest', { strategy_config, ohlcv_file: 'a.csv' })).toMatchObject({
      bars: 100,
      complete: true,
    });
    expect(await failure('backtest', { strategy_config, ohlcv_file: '../b.csv' })).toMatchObject({
      code: 'permission',
    });
    expect(requests).toEqual([]);
  });

  test('a hole is reported and not filled', async () => {
    const result = await supplied(randomWalk('hole', 10).toSpliced(3, 2));
    expect(result).toMatchObject({ bars: 8, complete: false });
    expect(result.gaps.rows).toEqual([['supplied', '2020-01-01T03:00:00Z', '2020-01-01T05:00:00Z', 2]]);
  });

  test('nights, lunch breaks and weekends are no gaps, and set the bars in a year', async () => {
    const isOpen = ([time]) =>
      new Date(time).getUTCDay() % 6 > 0 && [1, 2, 4, 5].includes(new Date(time).getUTCHours());
    const session = randomWalk('session', 24 * 364).filter(isOpen);
    const result = await supplied(session);
    expect([result.gaps.rows, Math.round(result.periods_per_year / 4)]).toEqual([[], 261]);
    expect((await supplied(session.toSpliced(41, 1))).gaps.rows).toHaveLength(1);
  });

  test('a bar that has not closed is not traded', async () => {
    const result = await supplied(randomWalk('forming', 10, { start: Date.now() - 9.5 * HOUR }));
    expect(result.bars).toBe(9);
    expect(result.warnings.join()).toContain('has not closed');
  });

  test('closes alone will do, with a warning about stops', async () => {
    const { call } = await backtester();
    const ohlcv_json = randomWalk('closes', 50).map(([timestamp, , , , close]) => ({ timestamp, close }));
    expect((await call('backtest', { strategy_config, ohlcv_json })).warnings[0]).toMatch(/closes only.*stops/);
  });

  test('a bad row is refused by its number', async () => {
    const { failure } = await backtester();
    const ohlcv_json = toCsv(randomWalk('bad', 5).with(2, [1577844000000, 5, 4, 7, 6, 1]));
    expect((await failure('backtest', { strategy_config, ohlcv_json })).message).toMatch(/^Row 4.*high 4 is below/);
  });
});
