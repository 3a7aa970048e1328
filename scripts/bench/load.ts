// 64 MCP clients repeat a cached read over HTTP on loopback, beside a bare SDK server that returns the same payload.
// Usage: load.ts [SECONDS], 300 by default.
import { fileURLToPath } from 'node:url';
import { textOf } from '@marketglass/toolkit/result';
import { connectByHttp } from '../support/clients.ts';
import { startHttpProgram } from '../support/http-program.ts';
import { cpuSeconds, median, residentMegabytes } from '../support/measure.ts';
import { programOf } from '../support/servers.ts';

const CLIENTS = 64;
const SECONDS = Math.min(Number(process.argv[2] ?? 300), 3600);
/** The two servers take turns, so that a change in the machine's speed falls on both. */
const TURNS = 10;
const TARGET = { shareOfBareRate: 0.7, memoryGrowth: 0.1 };
const TOKEN = 'load-benchmark-token';
const CALL = {
  name: 'bitget_get_candles',
  arguments: { symbol: 'BTCUSDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-05T04:00' },
};

type Program = Awaited<ReturnType<typeof startHttpProgram>>;

async function underLoad(program: Program, candles: string) {
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => connectByHttp(program.url, TOKEN)));
  const tally = { answered: 0, failed: 0, seconds: 0, megabytes: [] as number[] };
  async function repeat(client: (typeof clients)[number], until: number) {
    while (performance.now() < until) {
      const text = await client.callTool(CALL).then(textOf, String);
      tally[text.includes(candles) ? 'answered' : 'failed']++;
    }
  }
  return {
    tally,
    async run(seconds: number) {
      const start = performance.now();
      await Promise.all(clients.map((client) => repeat(client, start + seconds * 1000)));
      tally.seconds += (performance.now() - start) / 1000;
      tally.megabytes.push(residentMegabytes(program.pid));
    },
    async finish(name: string) {
      const rate = tally.answered / tally.seconds;
      const cpuMs = (1000 * cpuSeconds(program.pid)) / tally.answered;
      console.log(`${name}: ${tally.answered} calls in ${tally.seconds.toFixed(0)} s, ${tally.failed} failed`);
      console.log(`  ${rate.toFixed(0)} a second, ${cpuMs.toFixed(2)} ms of server CPU each`);
      console.log(`  resident MB after each turn: ${tally.megabytes.map(Math.round).join(' ')}`);
      await Promise.all(clients.map((client) => client.close()));
      await program.stop();
      return rate;
    },
  };
}

// As deployed: with a token and the audit log.
const server = await startHttpProgram([programOf('bitget'), '--demo', '--http', '0'], {
  MARKETGLASS_TOKENS: `load:read:${TOKEN}`,
});
const first = await connectByHttp(server.url, TOKEN);
const payload = await first.callTool(CALL);
await first.close();
const candles = JSON.stringify(JSON.parse(textOf(payload)).candles);
const bareServer = await startHttpProgram([fileURLToPath(new URL('bare-server.js', import.meta.url))], {
  TOOL: CALL.name,
  PAYLOAD: JSON.stringify({ content: payload.content, structuredContent: payload.structuredContent }),
});

const [ours, bare] = [await underLoad(server, candles), await underLoad(bareServer, candles)];
for (let turn = 0; turn < TURNS; turn++) {
  await ours.run(SECONDS / TURNS);
  await bare.run(SECONDS / TURNS / 3);
}
const share = (await ours.finish('Marketglass')) / (await bare.finish('Bare SDK'));
const { megabytes, failed } = ours.tally;
const growth = median(megabytes.slice(-3)) / median(megabytes.slice(2, 5)) - 1;
console.log(
  `Rate: ${(100 * share).toFixed(0)}% of bare. Memory from turns 3-5 to 8-10: ${(100 * growth).toFixed(1)}%.`,
);
if (failed > 0 || share < TARGET.shareOfBareRate || growth > TARGET.memoryGrowth) {
  console.error(`Missed a target: no failed call, ${JSON.stringify(TARGET)}`);
  process.exitCode = 1;
}
