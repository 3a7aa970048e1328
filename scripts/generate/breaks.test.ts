import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { breaksBetween } from './breaks.ts';
import { surfaceOf } from './surface.ts';

const INPUT = { side: z.enum(['buy', 'sell']), limit: z.int().max(100).optional() };
const OUTPUT = { total: z.number() };

function surface({ input = {}, output = {}, ...parts } = {}) {
  const shapes = { input: z.object({ ...INPUT, ...input }), output: z.object({ ...OUTPUT, ...output }) };
  return surfaceOf(sampleServer(sampleTool({ ...shapes, ...parts })));
}

test.each([
  [{ name: 'renamed' }, 'tool echo (read) is gone'],
  [{ risk: 'execute' }, 'tool echo (read) is gone'],
  [{ input: { side: z.enum(['buy']) } }, 'argument echo.side accepts less'],
  [{ input: { limit: z.string().optional() } }, 'argument echo.limit accepts less'],
  [{ input: { limit: z.int().max(50).optional() } }, 'argument echo.limit has a tighter bound'],
  [{ input: { limit: z.int().min(1).max(100).optional() } }, 'argument echo.limit has a tighter bound'],
  [{ input: { limit: z.int().max(100) } }, 'argument echo.limit is now required'],
  [{ input: { symbol: z.string() } }, 'argument echo.symbol is new and required'],
  [{ output: { total: z.number().optional() } }, 'result echo.total may now be absent'],
  [{ output: { total: z.number().nullable() } }, 'result echo.total has a new type'],
])('change %# is a break', (change, problem) => {
  expect(breaksBetween(surface(), surface(change))).toContain(problem);
});

test('additions and wider arguments are not', () => {
  const input = {
    side: z.string().optional(),
    limit: z.number().optional(),
    range: z.object({ from: z.int() }).optional(),
  };
  expect(breaksBetween(surface(), surface({ input, output: { more: z.string() } }))).toEqual([]);
});

test('a flag that is gone is a break', () => {
  expect(breaksBetween({ ...surface(), 'flag --old': {} }, surface())).toEqual(['flag --old is gone']);
});
