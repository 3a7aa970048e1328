import { expect, test } from 'vitest';
import { factsOf, judge } from './judge.ts';

const HEALTHY = {
  orders: {
    columns: ['id', 'price'],
    rows: [
      ['a', 1],
      ['b', 2],
    ],
  },
  complete: true,
  warnings: [],
  run: 1,
};

const answer = (changes) => {
  const structuredContent = { ...HEALTHY, ...changes };
  return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
};
const withRows = (...rows) => answer({ orders: { ...HEALTHY.orders, rows } });
const failure = (code, text = 'No') => ({
  isError: true,
  content: [{ type: 'text', text }],
  _meta: { 'dev.marketglass/error': { code } },
});

test.each([
  ['right', answer({ run: 2 }), false],
  ['wrong', withRows(['a', 1]), true],
  ['wrong', withRows(['a', 1], ['b', 0]), true],
  ['wrong', withRows(['a', 1], ['b', null]), false],
  ['right with blanks', withRows(['a', 1], ['b', null]), true],
  ['marked incomplete', answer({ orders: { columns: [], rows: [] }, complete: false }), false],
  ['coded error', failure('bad_reply'), false],
  ['wrong', failure('internal'), false],
  ['wrong', failure('auth', 'Bad key the-key'), false],
])('case %# is %s', (outcome, result, mayBlank) => {
  const truth = { facts: factsOf(answer({})), varying: ['.run'] };
  expect(judge(result, truth, ['the-key'], mayBlank).outcome).toBe(outcome);
});
