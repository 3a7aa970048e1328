import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@marketglass/testing/connect';
import { loadDefinition, ROOT } from '@marketglass/testing/servers';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';

const stated = /^\| Combinations \|.*$/m.exec(readFileSync(join(ROOT, 'docs/limits.md'), 'utf8'))[0];
const upTo = (to) => ({ from: 1, to });

test.each([
  ['values', { stop_loss_pct: upTo(10_001) }, '10,000', '10,000 values'],
  ['combinations', { 'fast.period': upTo(501), 'slow.period': upTo(500) }, '250,000', '| 250,000,'],
])('a sweep of too many %s is refused by the limit that the manual states', async (_, grid, limit, words) => {
  const { failure, requests } = await connect(await loadDefinition('bitget'));
  const strategy_config = { ...crossOf('sma', 5, 20), symbols: ['BTC/USDT'] };
  expect(await failure('run_parameter_sweep', { strategy_config, grid })).toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining(`the limit is ${limit}.`),
  });
  expect(stated).toContain(words);
  expect(requests).toEqual([]);
});
