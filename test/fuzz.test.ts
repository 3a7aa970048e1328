import { argumentReader } from '@marketglass/toolkit/arguments';
import { sealCursor } from '@marketglass/toolkit/cursor';
import { describeServer } from '@marketglass/toolkit/manifest';
import { readPolicyFile } from '@marketglass/toolkit/policy/policy-file';
import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectByStdio } from '../scripts/support/clients.ts';
import { loadDefinition, programOf, SERVERS } from '../scripts/support/servers.ts';
import { connect } from './support/connect.ts';
import { callsOn } from './support/results.ts';
import { policyFile, unlimited } from './support/scratch.ts';

const seed = Number(process.env.FUZZ_SEED ?? 1);
const RUNS = Number(process.env.FUZZ_RUNS ?? 25);

const EDGES = [
  ...['', ' ', '0', '-1', '1e999', 'NaN', 'null', '{}', '[]', '[[]]', '%', '*', '..', '/', '\0', '\ud800'],
  ...['__proto__', 'constructor', '0000-01-01', '1970-01-01', '9999-12-31', '9'.repeat(19), 'x'.repeat(5000)],
  ...[0, -1, 1, 0.5, 1e-300, 1e15, 2 ** 53, 1e308, true, null],
];
const anyValue = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...EDGES) }, fc.jsonValue({ maxDepth: 2 }));

/** `base` with one value, at any depth, replaced; or with one of `names` set. */
function mutated(base, names = []) {
  const keys = [...new Set([...Object.keys(base), ...names])];
  if (keys.length === 0) return anyValue.map((value) => ({ unknown: value }));
  return fc.constantFrom(...keys).chain((key) => {
    const inner = base[key];
    const value = inner && typeof inner === 'object' ? fc.oneof(anyValue, mutated(inner), mutated(inner)) : anyValue;
    return value.map((replacement) => Object.assign(structuredClone(base), { [key]: replacement }));
  });
}

function expectAnswerOrRefusal(result) {
  if (result.isError) expect(result._meta[ERROR_META_KEY].code, textOf(result)).not.toMatch(/internal|timeout/);
  expect(textOf(result).length).toBeLessThanOrEqual(40_000);
}

describe.each(SERVERS)('%s', async (server) => {
  const definition = await loadDefinition(server);
  // Each accepted call of run_strategy would start a sandbox; its arguments pass the same boundary.
  const tools = definition.tools.filter(({ name }) => name !== 'run_strategy');

  test.each(tools)('$name answers or refuses any arguments', async ({ name, input, example }) => {
    const { raw } = await connect(definition, { args: unlimited() });
    const property = fc.asyncProperty(mutated(example, Object.keys(input.shape)), async (args) =>
      expectAnswerOrRefusal(await raw(name, args)),
    );
    await fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true });
  });

  test.each(tools.filter(({ input }) => 'cursor' in input.shape))('$name survives a forged cursor', async (tool) => {
    const { raw } = await connect(definition, { args: unlimited() });
    const args = argumentReader(tool)(tool.example);
    const place = fc.oneof(anyValue, fc.array(anyValue, { maxLength: 4 })).map((value) => JSON.stringify(value));
    const cursor = fc.oneof(fc.string(), {
      weight: 4,
      arbitrary: place.map((text) => sealCursor(tool.name, args, text)),
    });
    const property = fc.asyncProperty(cursor, async (forged) =>
      expectAnswerOrRefusal(await raw(tool.name, { ...tool.example, cursor: forged })),
    );
    await fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true });
  });
});

test('a policy is read whole or refused with its cause', async () => {
  const { tools } = describeServer(await loadDefinition('bitget'));
  const limits = [{ counter: 'runs', window: 'minute', max: 3, scope: 'grant' }];
  const policy = { version: '1', default: 'deny', hide: ['list_indicators'], tools: { backtest: { limits } } };
  const cut = fc.nat(200).map((length) => JSON.stringify(policy).slice(0, length));
  const property = fc.asyncProperty(fc.oneof(cut, mutated(policy, ['all_tools', 'require'])), async (given) => {
    const read = await readPolicyFile(policyFile(given), tools).catch((error) => error);
    if (read instanceof Error) {
      expect(read).toMatchObject({ code: 'not_configured', cause: undefined });
      expect(read.message).not.toMatch(/undefined \(reading|not a function|not iterable/);
    } else {
      expect(read.default).toBe('deny');
      expect(read).not.toHaveProperty('require');
      for (const { max } of read.tools?.backtest?.limits ?? [])
        expect(max).toSatisfy((n) => Number.isInteger(n) && n > 0);
    }
  });
  await fc.assert(property, { seed, numRuns: 12 * RUNS });
});

test('input past a limit of size, depth or count is refused by a server with a 128 MB heap, which then goes on', async () => {
  const client = await connectByStdio(['--max-old-space-size=128', programOf('bitget'), '--demo', ...unlimited()]);
  onTestFinished(() => client.close());
  const { failure, call } = callsOn(client);
  const { example } = (await loadDefinition('bitget')).tools.find(({ name }) => name === 'backtest');
  const wide = Array.from({ length: 1000 }, (_, index) => index + 2);
  for (const [name, args] of [
    ['bitget_get_candles', { symbol: 'x'.repeat(8e6), timeframe: '1h' }],
    ['bitget_get_candles', { symbol: 'BTCUSDT', timeframe: '1h', cursor: 'x'.repeat(8e6) }],
    ['bitget_get_candles', Object.fromEntries(Array.from({ length: 200_000 }, (_, index) => [`key${index}`, 1]))],
    ['backtest', { strategy_config: '['.repeat(1e6) + ']'.repeat(1e6) }],
    ['backtest', { strategy_config: { ...example.strategy_config, indicators: Array(200_000).fill({ name: 'rsi' }) } }],
    ['backtest', { ...example, ohlcv_json: '['.repeat(1e6) + ']'.repeat(1e6) }],
    ['backtest', { strategy_config: { ...example.strategy_config, timeframe: '1m' }, start: '2015-01-01' }],
    ['run_parameter_sweep', { ...example, grid: { stop_loss_pct: wide, take_profit_pct: wide, fees: wide } }],
  ]) {
    expect((await failure(name, args)).code, JSON.stringify(args).slice(0, 80)).toMatch(/invalid_input|limit_exceeded/);
  }
  expect(await call('backtest', example)).toMatchObject({ demo: true });
});
