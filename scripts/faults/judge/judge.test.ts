import { expect, test } from 'vitest';
import { readAnswer } from './answer.ts';
import { judge } from './judge.ts';

const COLUMNS = ['id', 'symbol', 'market', 'price'];
const SPOT = ['order-a', 'BTCUSDT', 'spot', 1];
const PERPETUAL = ['order-b', 'ETHUSDT', 'perpetual', 2];

function answer(rows, rest = {}) {
  const structuredContent = {
    orders: { columns: COLUMNS, rows },
    total: rows.length,
    complete: true,
    warnings: [],
    ...rest,
  };
  return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
}
const warned = (rows, warning, complete = false) => answer(rows, { complete, warnings: [warning] });
const failure = (code, text = 'No') => ({
  isError: true,
  content: [{ type: 'text', text }],
  _meta: { 'dev.marketglass/error': { code } },
});

const healthy = readAnswer(answer([SPOT, PERPETUAL]));
const truth = { ...healthy, allRows: healthy.tables };
const NO_SPOT = 'Spot orders are missing (bad_reply): The reply was cut.';
const withheld = { withheld: 'data.0.price' };
const quiet = { swapped: { sent: '[]', due: '[{"id":"order-a"}]' } };

test.each([
  ['the true rows', 'right', answer([SPOT, PERPETUAL])],
  ['a lost row', 'wrong', answer([SPOT])],
  ['rows out of order', 'wrong', answer([PERPETUAL, SPOT])],
  ['the loss that a warning names', 'warned', warned([PERPETUAL], NO_SPOT)],
  ['that loss, called complete', 'wrong', warned([PERPETUAL], NO_SPOT, true)],
  ['that loss, from a fault that passed', 'wrong', warned([PERPETUAL], NO_SPOT), { mustBeRight: true }],
  ['another loss than the one named', 'wrong', warned([SPOT], NO_SPOT)],
  ['a spot pair named beside a swap', 'warned', warned([PERPETUAL], 'Orders on ETH-USD-SWAP, BTCUSDT are missing.')],
  ['a spot pair of a swap that is named', 'wrong', warned([PERPETUAL], 'Orders on BTC-USDT-SWAP are missing.')],
  ['a loss under a warning about something else', 'wrong', warned([SPOT], 'Balances are missing.')],
  ['more losses than a warning counts', 'wrong', warned([], "1 of the venue's orders could not be read.")],
  ['a wrong price beside a warning', 'wrong', warned([['order-b', 'ETHUSDT', 'perpetual', 3]], NO_SPOT)],
  ['an invented row beside a warning', 'wrong', warned([PERPETUAL, ['order-c', 'ETHUSDT', 'perpetual', 2]], NO_SPOT)],
  ['a warning with another code', 'wrong', warned([PERPETUAL], NO_SPOT.replace('bad_reply', 'auth'))],
  ['incomplete with no warning', 'wrong', answer([SPOT, PERPETUAL], { complete: false })],
  ['a blank with no cause', 'wrong', answer([SPOT.with(3, null), PERPETUAL])],
  ['a withheld field', 'blank', answer([SPOT.with(3, null), PERPETUAL]), withheld],
  ['a withheld field as 0', 'wrong', answer([SPOT.with(3, 0), PERPETUAL]), withheld],
  ['blanks in other rows too', 'wrong', answer([SPOT.with(3, null), PERPETUAL.with(3, null)]), withheld],
  ['a row of nulls', 'wrong', answer([[null, null, null, null], PERPETUAL]), withheld],
  ['the rows of a page that came empty', 'quiet page', answer([PERPETUAL]), quiet],
  ['other rows than those of that page', 'wrong', answer([SPOT]), quiet],
  ['a repeated page that had rows', 'wrong', answer([PERPETUAL]), { swapped: { ...quiet.swapped, sent: '[{}]' } }],
  ["the fault's code", 'coded error', failure('bad_reply')],
  ['another code', 'wrong', failure('not_found')],
  ['an error from a fault that passed', 'wrong', failure('bad_reply'), { mustBeRight: true }],
  ['a key', 'wrong', failure('bad_reply', 'Bad key the-key')],
])('%s: %s', (_, outcome, result, charge = {}) => {
  const usual = { codes: ['bad_reply'], mustBeRight: false, keys: ['the-key'] };
  expect(judge(result, truth, { ...usual, ...charge }).outcome).toBe(outcome);
});
