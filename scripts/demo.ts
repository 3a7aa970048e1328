// Drives the built servers through a real MCP client, on their simulated venues.

import { readFileSync } from 'node:fs';
import { connectByStdio } from '@marketglass/testing/clients';
import { loadDefinition, programOf } from '@marketglass/testing/servers';
import { formatResult } from '@marketglass/toolkit/cli/result-layout';
import { describeServer } from '@marketglass/toolkit/manifest';
import { textOf } from '@marketglass/toolkit/result';
import type { RawArguments } from '@marketglass/toolkit/tool';

interface Step {
  server: string;
  tool: string;
  /** Laid over the tool's own example. */
  args?: RawArguments;
  /** The keys worth showing; all of them if absent. */
  show?: string[];
}

const BACKTEST_KEYS = [
  'demo',
  'symbol',
  'timeframe',
  'period_start',
  'period_end',
  'total_return_pct',
  'benchmark_return_pct',
  'max_drawdown_pct',
  'sharpe_ratio',
  'total_trades',
  'win_rate_pct',
  'top_trades',
  'complete',
  'warnings',
];

const PINE_RUN = {
  strategy_config: undefined,
  pine: readFileSync(new URL('../docs/examples/ema-cross.pine', import.meta.url), 'utf8'),
  symbol: 'BTC/USDT',
  timeframe: '4h',
};

const STEPS: Step[] = [
  { server: 'exchanges', tool: 'exchanges_get_portfolio' },
  { server: 'exchanges', tool: 'exchanges_get_pnl', args: { accounts: undefined } },
  { server: 'btse', tool: 'btse_get_open_orders', args: { limit: 6 } },
  { server: 'quantconnect', tool: 'read_backtest_orders', args: { limit: 6 } },
  { server: 'bitget', tool: 'backtest', show: BACKTEST_KEYS },
  {
    server: 'bitget',
    tool: 'backtest',
    args: PINE_RUN,
    show: ['strategy_name', 'return_after_costs_pct', 'plots', ...BACKTEST_KEYS],
  },
  { server: 'blinkx', tool: 'run_strategy' },
];

for (const { server, tool, args, show } of STEPS) {
  const { title, tools } = describeServer(await loadDefinition(server));
  const example = tools.find(({ name }) => name === tool)?.example;
  const client = await connectByStdio([programOf(server), '--demo']);
  const result = await client.callTool({ name: tool, arguments: { ...example, ...args } });
  await client.close();
  console.log(`\n== ${title}: ${tool} (simulated data) ==\n`);
  if (result.isError) {
    console.error(textOf(result));
    process.exitCode = 1;
    continue;
  }
  const shown = Object.entries(result.structuredContent ?? {}).filter(([key]) => show?.includes(key) ?? true);
  console.log(formatResult(Object.fromEntries(shown)).join('\n'));
}
