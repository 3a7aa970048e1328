// How soon a strategy starts, how fast a trading day replays, and what resting orders cost, through a real MCP client.
// BLINKX_BASELINE may name another build's main.js, whose replay of the day is then timed in turn with this one's.
import { bareNodeMs, median, requireTarget, timed } from '../support/measure.ts';
import { scratchFile, startServer } from './workbench.ts';

const DAY_SECONDS = 22_500;
const OPEN = Date.UTC(2026, 0, 5, 3, 45);
const LOOP = `
while True:
    logger.info(f"ltp {LTP_STORE['2885_NSE']}")
    await asyncio.sleep(1)`;

const MANY_PRICES = 100_000;
const FAR_ORDERS = 2000;
/** The orders are placed either way, so the two runs differ only in whether they rest while the prices pass. */
const sleepPastOrders = (validity: string) => `
for step in range(${FAR_ORDERS}):
    await func_place_order("2885", transaction_type="BUY", quantity=1, price=500 + step / 10, validity="${validity}")
await asyncio.sleep(1e6)`;

const priceAt = (step: number) => 1400 + (step % 97) / 10;
const pricesOf = (length: number) => ({
  '2885_NSE': Array.from({ length }, (_, second) => ({ time: OPEN + second * 1000, price: priceAt(second) })),
});

type Server = Awaited<ReturnType<typeof startServer>>;

async function replayMs(server: Server, prices: number): Promise<number> {
  const { ms, value } = await timed(() =>
    server.call('run_strategy', { code: LOOP, replay_json: pricesOf(prices), wait_seconds: 50 }),
  );
  if (value.status === 'finished' && value.total_logs === prices) return ms;
  throw new Error(`${value.status} after ${value.total_logs} of ${prices} prices`);
}

/** Five prices a second, so that all of them fall within the life of a day order. */
const rows = Array.from({ length: MANY_PRICES }, (_, step) => `${OPEN + step * 200},${priceAt(step)}`);
const manyPrices = scratchFile('prices.csv', ['time,price', ...rows].join('\n'));

/** Times a run that sleeps through many prices, and the slowest of the small calls that are made meanwhile. */
async function sleepThroughPrices(server: Server, validity: 'DAY' | 'IOC') {
  let isOver = false;
  const args = { code: sleepPastOrders(validity), replay_file: manyPrices, symbols: ['2885_NSE'], wait_seconds: 50 };
  const running = timed(() => server.call('run_strategy', args)).finally(() => {
    isOver = true;
  });
  let longestWaitMs = 0;
  while (!isOver)
    longestWaitMs = Math.max(longestWaitMs, (await timed(() => server.call('blinkx_get_margins', {}))).ms);
  const { ms, value } = await running;
  const rested = value.warnings.some((warning: string) => warning.startsWith(`${FAR_ORDERS} orders were still open`));
  if (value.ended_because !== 'data_ended' || rested !== (validity === 'DAY'))
    throw new Error(value.error?.message ?? value.warnings.join(' '));
  return { ms, longestWaitMs };
}

const server = await startServer('blinkx');
const program = process.env.BLINKX_BASELINE;
const baseline = program ? await startServer('blinkx', { program }) : undefined;
await replayMs(server, 1);
if (baseline) await replayMs(baseline, 1);

const runTimes: number[] = [];
const bareNodeTimes: number[] = [];
for (let round = 0; round < 11; round++) {
  bareNodeTimes.push(bareNodeMs());
  runTimes.push(await replayMs(server, 1));
}
const dayTimes: number[] = [];
const baselineTimes: number[] = [];
for (let round = 0; round < 5; round++) {
  dayTimes.push(await replayMs(server, DAY_SECONDS));
  if (baseline) baselineTimes.push(await replayMs(baseline, DAY_SECONDS));
}
const withNone = [];
const withResting = [];
for (let round = 0; round < 3; round++) {
  withNone.push(await sleepThroughPrices(server, 'IOC'));
  withResting.push(await sleepThroughPrices(server, 'DAY'));
}
await Promise.all([server.close(), baseline?.close()]);

const timesNode = median(runTimes) / median(bareNodeTimes);
const dayMs = median(dayTimes);
const timesRealTime = (DAY_SECONDS * 1000) / dayMs;
const restingMs = median(withResting.map(({ ms }) => ms));
const timesNone = restingMs / median(withNone.map(({ ms }) => ms));
const longestWaitMs = median(withResting.map((run) => run.longestWaitMs));
console.log(`A whole one-step run: ${median(runTimes).toFixed(0)} ms, ${timesNode.toFixed(1)} times node -e 0.`);
console.log(`${DAY_SECONDS} prices, each logged: ${dayMs.toFixed(0)} ms, ${timesRealTime.toFixed(0)} times real time.`);
console.log(
  `${MANY_PRICES} prices past ${FAR_ORDERS} far orders: ${restingMs.toFixed(0)} ms, ${timesNone.toFixed(2)} times the run with none resting. Another call waited at most ${longestWaitMs.toFixed(0)} ms.`,
);
requireTarget(timesNode <= 25, 'a start in at most 25 times node -e 0');
requireTarget(timesRealTime >= 5000, 'a replay 5,000 times faster than real time');
requireTarget(timesNone <= 1.5, 'resting orders that cost at most 1.5 times none');
if (baseline) {
  const timesBaseline = dayMs / median(baselineTimes);
  console.log(
    `The baseline's day: ${median(baselineTimes).toFixed(0)} ms. This build takes ${timesBaseline.toFixed(2)} times that.`,
  );
  requireTarget(timesBaseline <= 1.5, "a day in at most 1.5 times the baseline's");
}
