// 64 MCP clients repeat a cached read over HTTP on loopback, beside a bare SDK server that returns the same payload.
// Usage: load.ts [--seconds 300] [--read candles|orders]

import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { connectByHttp } from '@marketglass/testing/clients';
import { startHttpProgram } from '@marketglass/testing/http-program';
import { programOf } from '@marketglass/testing/servers';
import { textOf } from '@marketglass/toolkit/result';
import { cpuSeconds, median, requireTarget, residentMegabytes } from '../support/measure.ts';

const CLIENTS = 64;
const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '300' }, read: { type: 'string', default: 'candles' } },
});
const SECONDS = Math.min(Number(values.seconds), 3600);
/** The two servers take turns, so that a change in the machine's speed falls on both. */
const TURNS = 10;
const TOKEN = 'load-benchmark-token';

/** Closed candles stay in the cache. Open orders stay 2 s, so the simulated venue is asked again and again. */
const READS = {
  candles: {
    venue: 'bitget',
    name: 'bitget_get_candles',
    arguments: { symbol: 'BTCUSDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-05T04:00' },
  },
  orders: { venue: 'btse', name: 'btse_get_open_orders', arguments: {} },
};
const table = values.read === 'orders' ? 'orders' : 'candles';
const { venue, ...CALL } = READS[table];

type Program = Awaited<ReturnType<typeof startHttpProgram>>;

async function underLoad(program: Program, rows: string) {
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => connectByHttp(program.url, TOKEN)));
  const tally = { answered: 0, failed: 0, seconds: 0, megabytes: [] as number[] };
  async function repeat(client: (typeof clients)[number], until: number) {
    while (performance.now() < until) {
      const text = await client.callTool(CALL).then(textOf, String);
      tally[text.includes(rows) ? 'answered' : 'failed']++;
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

// The server runs as it would be deployed, with a token and the audit log.
const server = await startHttpProgram([programOf(venue), '--demo', '--http', '0'], {
  MARKETGLASS_TOKENS: `load:read:${TOKEN}`,
});
const first = await connectByHttp(server.url, TOKEN);
const payload = await first.callTool(CALL);
await first.close();
const rows = JSON.stringify(JSON.parse(textOf(payload))[table]);
const bareServer = await startHttpProgram([fileURLToPath(new URL('bare-server.js', import.meta.url))], {
  TOOL: CALL.name,
  PAYLOAD: JSON.stringify({ content: payload.content, structuredContent: payload.structuredContent }),
});

const ours = await underLoad(server, rows);
const bare = await underLoad(bareServer, rows);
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
requireTarget(failed === 0, 'no failed call');
requireTarget(share >= 0.7, "70% of the bare server's rate");
requireTarget(growth <= 0.1, 'memory that grows by at most 10% after warm-up');
