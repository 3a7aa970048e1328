import { expect, test } from 'vitest';
import { readJson } from '../src/files/contents.ts';
import { PIECE_BYTES, parseLongJson } from '../src/files/long-json.ts';
import { leanFilesOf, simulateRun } from '../src/simulator/index.ts';

const run = simulateRun({ id: '17', orders: 400, takeProfitPercent: 1 });
const result = JSON.parse(leanFilesOf(run)['17.json']);
const TRICKY = '"}],{ \\" \\\\ € password=hunter2!';
for (const order of Object.values(result.orders)) order.tag = TRICKY;
result.orders[7].tag = TRICKY.repeat(PIECE_BYTES / 16);
const points = Array.from({ length: 9000 }, (_, at) => [1.7e9 + at, at / 7]);
result.charts.Orders = { series: { Values: { unit: '$', values: points } } };
result.rollingWindow = { M1: points };

const inPieces = (text) => readJson(parseLongJson(Buffer.from(text)));

test.each([
  ['a result', JSON.stringify(result)],
  ['an indented result', `\r\n ${JSON.stringify(result, null, '\t')}\n`],
  ['a saved backtest', JSON.stringify({ backtest: result, success: true })],
  ['events', leanFilesOf(run)['17-order-events.json']],
  ['a saved reply', JSON.stringify({ orders: run.orders, length: 400 })],
  ['saved pages', JSON.stringify([{ orders: run.orders.slice(0, 9) }, { orders: run.orders.slice(9) }])],
])('%s in pieces reads as it does whole', (_, text) => {
  expect(text.length).toBeGreaterThan(2 * PIECE_BYTES);
  const contents = inPieces(text);
  expect(contents.orders).toHaveLength(400);
  expect(contents).toEqual(readJson(JSON.parse(text)));
});

test('damage anywhere is refused', () => {
  const text = leanFilesOf(run)['17-order-events.json'];
  const comma = text.indexOf('},{', PIECE_BYTES) + 1;
  const damaged = [
    text.slice(0, -1),
    `${text.slice(0, comma)}]`.slice(0, -3),
    `${text.slice(0, -1)},]`,
    `${text}${text}`,
    `${text.slice(0, comma)},${text.slice(comma)}`,
    text.slice(0, comma) + text.slice(comma + 1),
    `${'['.repeat(PIECE_BYTES)}${']'.repeat(PIECE_BYTES - 1)}`,
  ];
  const long = JSON.stringify(Array(PIECE_BYTES).fill(1));
  damaged.push(
    `{"a":${long}${long}}`,
    `{"a":1 ${long}}`,
    `{"a":${long} 1}`,
    `{"a"${long}}`,
    `{,"a":${long}}`,
    `{"a":${long}]`,
  );
  for (const one of damaged) expect(() => inPieces(one)).toThrow(/not whole JSON/);
});
