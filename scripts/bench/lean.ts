// Analysing a local backtest of 100,000 orders with events, beside JSON.parse on the same files. Needs Linux.
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { median, peakMegabytes, requireTarget, timed } from '../support/measure.ts';
import { scratchFile, startServer } from './workbench.ts';

const ORDERS = 100_000;

function writeBacktest() {
  const run = simulateRun({ id: '1', orders: ORDERS, takeProfitPercent: 1 });
  const files = Object.entries(leanFilesOf(run)).filter(([name]) => !name.includes('summary'));
  const [path] = files.map(([name, text]) => scratchFile(name, text));
  return { path, texts: files.map(([, text]) => text), pnl: run.totals.pnl };
}

const { path, texts, pnl } = writeBacktest();
const rounds: Record<'parse' | 'first' | 'second' | 'megabytes', number>[] = [];
for (let round = 0; round < 3; round++) {
  const parse = await timed(() => texts.map((text) => JSON.parse(text)).length);
  const server = await startServer('quantconnect');
  const first = await timed(() => server.call('analyze_backtest_orders', { path }));
  const second = await timed(() => server.call('read_backtest_trades', { path }));
  requireTarget(
    first.value.gross_pnl === pnl && first.value.total_orders === ORDERS,
    "the simulated engine's own profit",
  );
  rounds.push({ parse: parse.ms, first: first.ms, second: second.ms, megabytes: peakMegabytes(server.pid) });
  await server.close();
}

const [parse = 0, first = 0, second = 0, megabytes] = (['parse', 'first', 'second', 'megabytes'] as const).map((key) =>
  Math.round(median(rounds.map((round) => round[key]))),
);
const size = texts.reduce((total, text) => total + text.length, 0) / 1e6;
console.log(
  `${size.toFixed(0)} MB. JSON.parse: ${parse} ms. Analysis: ${first} ms, ${(first / parse).toFixed(1)} times that.`,
);
console.log(`A second question: ${second} ms. Peak memory: ${megabytes} MB.`);
requireTarget(first <= 3 * parse + 1000, 'at most 3 times JSON.parse plus a second');
