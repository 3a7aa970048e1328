import { connect } from '@marketglass/testing/connect';
import { policyFile, unlimited } from '@marketglass/testing/scratch';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { argumentReader } from '@marketglass/toolkit/arguments';
import { sealCursor } from '@marketglass/toolkit/cursor';
import { describeServer } from '@marketglass/toolkit/manifest';
import { readPolicyFile } from '@marketglass/toolkit/policy/policy-file';
import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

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
