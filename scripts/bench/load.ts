// 64 MCP clients make mixed calls, no two alike, over HTTP on loopback. Then they read candles from the same server, in
// turns with a bare SDK server that returns a page of them ready-made. Needs Linux.
// Usage: load.ts [--seconds 300]

import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { connectByHttp } from '@marketglass/testing/clients';
import { startHttpProgram } from '@marketglass/testing/http-program';
import { programOf } from '@marketglass/testing/servers';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { textOf } from '@marketglass/toolkit/result';
import { toTable } from '@marketglass/toolkit/table';
import { cpuMs, median, peakMegabytes, requireTarget, residentMegabytes, timed } from '../support/measure.ts';
import { type Call, FIRST_CALLS, mixedCall, readCandles } from './mixed-calls.ts';
import { SCRATCH_FLAGS } from './workbench.ts';

const CLIENTS = 64;
const { values } = parseArgs({ options: { seconds: { type: 'string', default: '300' } } });
const SECONDS = Math.min(Number(values.seconds), 3600);
const SAMPLES = 30;
/** The two servers take turns, so that a change in the machine's speed falls on both. The first turn is a warm-up. */
const TURNS = 4;
const READS_A_TURN = 10 * CLIENTS;
const TOKEN = 'load-benchmark-token';

type Program = Awaited<ReturnType<typeof startHttpProgram>>;

const failures: string[] = [];
let callsMade = 0;

async function clientsOf(program: Program) {
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => connectByHttp(program.url, TOKEN)));
  /** Each client makes one call after another, until `next` gives none. */
  async function run(next: () => Call | undefined) {
    const cpuBefore = cpuMs(program.pid);
    const answers: { kind: string; ms: number }[] = [];
    const work = clients.map(async (client) => {
      for (let call = next(); call; call = next()) {
        const { kind, expected, ...request } = call;
        const { ms, value } = await timed(() => client.callTool(request).then(textOf, String));
        if (!value.includes(expected)) failures.push(`${request.name}: ${value.slice(0, 200)}`);
        answers.push({ kind, ms });
      }
    });
    await Promise.all(work);
    return { answers, cpuMsEach: (cpuMs(program.pid) - cpuBefore) / answers.length };
  }
  async function close() {
    await Promise.all(clients.map((client) => client.close()));
    await program.stop();
  }
  return { run, close };
}

function reads(call: () => Call): () => Call | undefined {
  let left = READS_A_TURN;
  return () => (left-- > 0 ? call() : undefined);
}

// The server runs as it would be deployed, with a token, the audit log and the disk store.
const server = await startHttpProgram([programOf('bitget'), '--demo', '--http', '0', ...SCRATCH_FLAGS], {
  MARKETGLASS_TOKENS: `load:execute:${TOKEN}`,
});
const ours = await clientsOf(server);
const firstCalls = [...FIRST_CALLS];
await ours.run(() => firstCalls.pop());

const megabytes: number[] = [];
const sampling = setInterval(() => megabytes.push(residentMegabytes(server.pid)), (1000 * SECONDS) / SAMPLES);
const until = performance.now() + 1000 * SECONDS;
const mixed = await ours.run(() => (performance.now() < until ? mixedCall(callsMade++) : undefined));
clearInterval(sampling);
const peak = peakMegabytes(server.pid);

const page = readCandles(callsMade++);
const asker = await connectByHttp(server.url, TOKEN);
const { content, structuredContent } = await asker.callTool({ name: page.name, arguments: page.arguments });
await asker.close();
const bare = await clientsOf(
  await startHttpProgram([fileURLToPath(new URL('bare-server.js', import.meta.url))], {
    TOOL: page.name,
    PAYLOAD: JSON.stringify({ content, structuredContent }),
  }),
);
const turns = [];
for (let turn = 0; turn < TURNS; turn++) {
  const own = await ours.run(reads(() => readCandles(callsMade++)));
  turns.push({ own: own.cpuMsEach, bare: (await bare.run(reads(() => page))).cpuMsEach });
}
await Promise.all([ours.close(), bare.close()]);

const rows = ['read', 'backtest', 'chart', 'sweep'].map((kind) => {
  const times = mixed.answers.filter((answer) => answer.kind === kind).map(({ ms }) => ms);
  const slowest = times.reduce((most, ms) => Math.max(most, ms), 0);
  return { kind, calls: times.length, median_ms: Math.round(median(times)), slowest_ms: Math.round(slowest) };
});
const third = SAMPLES / 3;
const growth = median(megabytes.slice(2 * third, SAMPLES)) / median(megabytes.slice(third, 2 * third)) - 1;
const ownMs = median(turns.slice(1).map((turn) => turn.own));
const bareMs = median(turns.slice(1).map((turn) => turn.bare));
console.log(formatTable(toTable(rows)).join('\n'));
console.log(`${mixed.answers.length} calls in ${SECONDS} s, ${mixed.cpuMsEach.toFixed(1)} ms of server CPU each.`);
console.log(`Resident MB: ${megabytes.map(Math.round).join(' ')}`);
console.log(`Peak ${peak.toFixed(0)} MB. From the middle third to the last: ${(100 * growth).toFixed(1)}%.`);
console.log(
  `A read of 100 candles: ${ownMs.toFixed(2)} ms of server CPU, ${(ownMs / bareMs).toFixed(2)} times the bare server's ${bareMs.toFixed(2)}.`,
);
console.log([`Failed calls: ${failures.length}.`, ...[...new Set(failures)].slice(0, 5)].join('\n'));
requireTarget(failures.length === 0, 'no failed call');
requireTarget(peak <= 400, 'at most 400 MB');
requireTarget(growth <= 0.1, 'memory that grows by at most 10% after warm-up');
