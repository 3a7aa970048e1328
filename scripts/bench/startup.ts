// Spawn to tools/list, and resident memory at that point, beside bare Node in the same run. Needs Linux or macOS.

import { execFileSync } from 'node:child_process';
import { connectByStdio } from '@marketglass/testing/clients';
import { programOf, SERVERS } from '@marketglass/testing/servers';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { textOf } from '@marketglass/toolkit/result';
import { toTable } from '@marketglass/toolkit/table';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { bareNodeMs, median, requireTarget, residentMegabytes } from '../support/measure.ts';

const ROUNDS = 21;
const env = getDefaultEnvironment();

async function startUp(server: string) {
  const bareMs = bareNodeMs();
  const start = performance.now();
  const client = await connectByStdio([programOf(server)]);
  const { tools } = await client.listTools();
  const ms = performance.now() - start;
  const megabytes = residentMegabytes(client.pid);
  await client.close();
  return { bareMs, ms, megabytes, tools };
}

async function measure(server: string) {
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) runs.push(await startUp(server));
  const ms = median(runs.map((run) => run.ms));
  const bareMs = median(runs.map((run) => run.bareMs));
  const tools = runs[0]?.tools ?? [];
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return {
    server,
    tools: tools.length,
    catalogue_bytes: Buffer.byteLength(JSON.stringify(shown)),
    ms: Math.round(ms),
    node_ms: Math.round(bareMs),
    times_node: Number((ms / bareMs).toFixed(2)),
    megabytes: Number(median(runs.map((run) => run.megabytes)).toFixed(1)),
  };
}

async function charactersOf100Orders(): Promise<number> {
  const client = await connectByStdio([programOf('btse'), '--demo']);
  const text = textOf(await client.callTool({ name: 'btse_get_open_orders', arguments: {} }));
  await client.close();
  const { columns, rows } = JSON.parse(text).orders;
  if (rows.length !== 100 || !columns.includes('client_id')) throw new Error('expected 100 orders with client ids');
  return text.length;
}

const rows = [];
for (const server of SERVERS) rows.push(await measure(server));
const bareBytes = execFileSync(process.execPath, ['-p', 'process.memoryUsage.rss()'], { env, encoding: 'utf8' });
const characters = await charactersOf100Orders();
console.log(formatTable(toTable(rows)).join('\n'));
console.log(
  `Bare Node ${process.version}: ${(Number(bareBytes) / 2 ** 20).toFixed(1)} MB. Medians of ${ROUNDS} starts.`,
);
console.log(`100 BTSE open orders: ${characters} characters.`);

for (const { server, times_node, megabytes } of rows) {
  requireTarget(times_node <= 3 && megabytes <= 65, `${server} starts in at most 3 times bare Node and 65 MB`);
}
requireTarget(characters <= 21_000, '100 orders in at most 21,000 characters');
