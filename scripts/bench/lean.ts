// Large LEAN inputs under a 512 MB heap, and the time of a small call while each is read. Needs Linux.
import { setTimeout } from 'node:timers/promises';
import { quantconnect } from '@marketglass/venue-quantconnect';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { median, peakMegabytes, requireTarget, timed } from '../support/measure.ts';
import { copyBacktest, orderInFills, writeBacktest, writeLog, writeOrdersCsv } from './lean-inputs.ts';
import { serveOnLoopback } from './loopback-exchanges.ts';
import { scratchFile, startServer } from './workbench.ts';

const HEAP_FLAG = '--max-old-space-size=512';
const ORDERS = 125_000;
const CSV_ROWS = 250_000;
const LOG_LINES = 9e6;
const CLOUD = { orders: 30_000, fills: 10, id: 'f'.repeat(32) };
const CALL_EVERY_MS = 20;
const IDLE_MS = 2000;
const MAX_SLOWDOWN = 5;

type Server = Awaited<ReturnType<typeof startServer>>;

const small = leanFilesOf(simulateRun({ id: 'small', orders: 40, takeProfitPercent: 2 }));
const smallPath = scratchFile('small.json', small['small.json'] ?? '');
const smallCall = (server: Server) => server.call('read_backtest', { path: smallPath });

/** Small calls go out by the clock, and not one after another, so that a stall delays as many as it would in use. */
async function smallCallsDuring(server: Server, work: Promise<unknown>) {
  const calls: Promise<{ ms: number }>[] = [];
  const timer = setInterval(() => calls.push(timed(() => smallCall(server))), CALL_EVERY_MS);
  await work.finally(() => clearInterval(timer));
  const times = (await Promise.all(calls)).map(({ ms }) => ms).sort((a, b) => a - b);
  return { median: median(times), p95: times[Math.floor(0.95 * times.length)] ?? 0, worst: times.at(-1) ?? 0 };
}

async function measure(name: string, isRight: (server: Server) => Promise<boolean>, env?: Record<string, string>) {
  const server = await startServer('quantconnect', { nodeFlags: [HEAP_FLAG], env });
  for (let call = 0; call < 200; call++) await smallCall(server);
  const idle = await smallCallsDuring(server, setTimeout(IDLE_MS));
  const work = timed(() => isRight(server));
  const busy = await smallCallsDuring(server, work);
  const { ms, value } = await work;
  const against = (key: keyof typeof idle) => `${busy[key].toFixed(1)} ms (idle ${idle[key].toFixed(1)})`;
  console.log(`${name}: ${(ms / 1000).toFixed(1)} s, peak memory ${Math.round(peakMegabytes(server.pid))} MB.`);
  console.log(
    `  A small call: median ${against('median')}, 95th percentile ${against('p95')}, worst ${against('worst')}.`,
  );
  requireTarget(value, `the right answer to "${name}"`);
  const isPrompt = busy.median < MAX_SLOWDOWN * idle.median && busy.p95 < MAX_SLOWDOWN * idle.p95;
  requireTarget(isPrompt, `a small call under ${MAX_SLOWDOWN} times its idle time during "${name}"`);
  await server.close();
  return ms;
}

async function benchResults() {
  const { path, texts, pnl } = writeBacktest('1', ORDERS);
  const parse = await timed(() => texts.map((text) => JSON.parse(text)).length);
  const copies = ['2', '3', '4'].map((id) => copyBacktest(id, texts));
  const megabytes = Math.round(texts.reduce((total, text) => total + text.length, 0) / 1e6);
  let [first, second] = [0, 0];
  await measure(`A result of ${ORDERS} orders with events, ${megabytes} MB`, async ({ call }) => {
    const { ms, value } = await timed(() => call('analyze_backtest_orders', { path }));
    first = ms;
    second = (await timed(() => call('read_backtest_trades', { path }))).ms;
    return value.gross_pnl === pnl && value.total_orders === ORDERS && value.complete;
  });
  const times = [parse.ms, first, second].map(Math.round);
  console.log(`  JSON.parse: ${times[0]} ms. The analysis: ${times[1]} ms. A second question: ${times[2]} ms.`);
  requireTarget(first <= 3 * parse.ms + 1000, 'an analysis in at most 3 times JSON.parse plus a second');
  await measure('Comparing two such results, fill by fill', async ({ call }) => {
    const { fills, complete } = await call('compare_backtests', { paths: [path, copies[0]] });
    return complete && fills.identical > 0.9 * ORDERS && fills.only_a + fills.only_b === 0;
  });
  await measure('Comparing four such results', async ({ call }) => {
    const { backtests, complete } = await call('compare_backtests', { paths: [path, ...copies] });
    const isSame = (row: unknown[]) => row[backtests.columns.indexOf('same_orders')] === true;
    return complete && backtests.rows.filter(isSame).length === copies.length;
  });
}

async function benchTables() {
  const tables = ['a', 'b', 'c', 'd'].map((name) => writeOrdersCsv(name, CSV_ROWS));
  await measure(`Four orders CSVs of ${CSV_ROWS} rows, each analysed`, async ({ call }) => {
    const areRight = [];
    for (const { path, pnl } of tables) {
      const { gross_pnl, total_orders } = await call('analyze_backtest_orders', { path });
      areRight.push(gross_pnl === pnl && total_orders === CSV_ROWS);
    }
    return areRight.every(Boolean);
  });
}

async function benchLog() {
  const path = writeLog(LOG_LINES);
  await measure(`A log of ${LOG_LINES} lines, 45 MB, read and searched`, async ({ call }) => {
    const last = await call('read_backtest_logs', { path, tail: true, limit: 1 });
    const found = await call('read_backtest_logs', { path, query: 'PASS' });
    return last.logs.rows[0][0] === LOG_LINES && found.total === LOG_LINES - 1;
  });
}

async function benchCloud() {
  // The replies are made first, since this process also times the small calls.
  const replies = Array.from({ length: CLOUD.orders / 100 }, (_, page) => {
    const orders = Array.from({ length: 100 }, (_, row) => orderInFills(CLOUD.id, 100 * page + row + 1, CLOUD.fills));
    return JSON.stringify({ success: true, orders, length: CLOUD.orders });
  });
  let pages = 0;
  const venue = await serveOnLoopback(quantconnect, {
    latencyMs: 0,
    async intercept(url, request) {
      const backtest = { completed: true, statistics: { 'Total Orders': String(CLOUD.orders) } };
      if (url.pathname.endsWith('/backtests/read')) return Response.json({ success: true, backtest });
      const { start } = (await request.json()) as { start: number };
      // One refusal halfway ends the first call, so that a second has to go on from there.
      if (++pages === CLOUD.orders / 200) return Response.json({ success: false, errors: ['Interrupted.'] });
      return new Response(replies[start / 100]);
    },
  });
  const analyse = ({ call }: Server) => call('analyze_backtest_orders', { project_id: 1, backtest_id: CLOUD.id });
  const isRight = async (server: Server) => {
    const { gross_pnl, total_fees } = await analyse(server).catch(() => analyse(server));
    const fills = CLOUD.orders * CLOUD.fills;
    return gross_pnl === fills / 4 && total_fees === fills / 100 && pages === CLOUD.orders / 100 + 1;
  };
  const name = `A cloud backtest of ${CLOUD.orders} orders with ${CLOUD.fills} fills each, with no disk store`;
  await measure(name, isRight, { ...venue.environment, MARKETGLASS_DATA_DIR: 'off' });
  venue.close();
}

const BENCHMARKS = { results: benchResults, tables: benchTables, log: benchLog, cloud: benchCloud };
const wanted = process.argv.slice(2);
for (const [name, bench] of Object.entries(BENCHMARKS)) if (wanted.length === 0 || wanted.includes(name)) await bench();
