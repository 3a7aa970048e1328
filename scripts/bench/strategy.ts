// How soon a strategy starts, and how fast a trading day replays, through a real MCP client.
import { bareNodeMs, median, medianMs, requireTarget, timed } from '../support/measure.ts';
import { startServer } from './workbench.ts';

const DAY_SECONDS = 22_500;
const OPEN = Date.UTC(2026, 0, 5, 3, 45);
const LOOP = `
while True:
    logger.info(f"ltp {LTP_STORE['2885_NSE']}")
    await asyncio.sleep(1)`;

const pricesOf = (length: number) => ({
  '2885_NSE': Array.from({ length }, (_, second) => ({ time: OPEN + second * 1000, price: 1400 + (second % 97) / 10 })),
});

const server = await startServer('blinkx');

async function run(code: string, prices: number): Promise<void> {
  const { status, total_logs } = await server.call('run_strategy', { code, replay_json: pricesOf(prices) });
  if (status !== 'finished' || total_logs !== prices)
    throw new Error(`${status} after ${total_logs} of ${prices} prices`);
}

await run(LOOP, 1);
const runTimes: number[] = [];
const bareNodeTimes: number[] = [];
for (let round = 0; round < 11; round++) {
  bareNodeTimes.push(bareNodeMs());
  runTimes.push((await timed(() => run(LOOP, 1))).ms);
}
const dayMs = await medianMs(5, () => run(LOOP, DAY_SECONDS));
await server.close();

const timesNode = median(runTimes) / median(bareNodeTimes);
const timesRealTime = (DAY_SECONDS * 1000) / dayMs;
console.log(`A whole one-step run: ${median(runTimes).toFixed(0)} ms, ${timesNode.toFixed(1)} times node -e 0.`);
console.log(`${DAY_SECONDS} prices, each logged: ${dayMs.toFixed(0)} ms, ${timesRealTime.toFixed(0)} times real time.`);
requireTarget(timesNode <= 25, 'a start in at most 25 times node -e 0');
requireTarget(timesRealTime >= 5000, 'a replay 5,000 times faster than real time');
