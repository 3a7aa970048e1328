// Drives the built servers through a real MCP client, on their simulated venues.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectByStdio } from '@marketglass/testing/clients';
import { programOf } from '@marketglass/testing/servers';
import { formatResult } from '@marketglass/toolkit/cli/result-layout';
import { textOf } from '@marketglass/toolkit/result';
import type { RawArguments } from '@marketglass/toolkit/tool';

interface Step {
  question: string;
  server: string;
  tool: string;
  args?: RawArguments;
  /** The keys worth showing, besides those that say how far to trust a result. */
  show: string[];
}

const ALWAYS_SHOWN = ['demo', 'complete', 'warnings'];

const readExample = (name: string) => readFileSync(new URL(`../docs/examples/${name}`, import.meta.url), 'utf8');

const PINE_RUN = {
  pine: readExample('ema-cross.pine'),
  symbol: 'BTC/USDT',
  timeframe: '4h',
  start: '2024-01-01',
  end: '2025-01-01',
};

const STEPS: Step[] = [
  {
    question: 'What am I worth, and what am I exposed to?',
    server: 'exchanges',
    tool: 'exchanges_get_portfolio',
    show: ['net_worth', 'currency', 'alerts', 'accounts', 'exposure'],
  },
  {
    question: 'What did I make in the last 30 days?',
    server: 'exchanges',
    tool: 'exchanges_get_pnl',
    show: ['net_pnl', 'currency', 'pnl'],
  },
  {
    question: 'Which stops do I have on BTC?',
    server: 'btse',
    tool: 'btse_get_open_orders',
    args: { symbol: 'BTC-PERP', type: 'stop' },
    show: ['orders'],
  },
  {
    question: 'How did this Pine script do in 2024?',
    server: 'bitget',
    tool: 'backtest',
    args: PINE_RUN,
    show: ['strategy_name', 'total_return_pct', 'return_after_costs_pct', 'benchmark_return_pct', 'total_trades'],
  },
  {
    question: 'Are its best settings more than luck?',
    server: 'bitget',
    tool: 'run_parameter_sweep',
    args: { ...PINE_RUN, grid: { 'Fast length': [8, 12, 16], 'Slow length': [30, 48, 60] }, top: 3 },
    show: ['verdict', 'best'],
  },
  {
    question: 'Where did this LEAN backtest make and lose its money?',
    server: 'quantconnect',
    tool: 'analyze_backtest_orders',
    args: { project_id: 23456789, backtest_id: '26c7bb06b8487cff1c7b3c44652b30f1' },
    show: ['equity_change', 'account_fees', 'pnl_by_symbol', 'pnl_by_exit_tag'],
  },
  {
    question: 'What would this Python strategy have made in a day, after charges?',
    server: 'blinkx',
    tool: 'run_strategy',
    args: { code: readExample('breakout.py'), replay_start: '2026-06-01', starting_balance: 50_000, wait_seconds: 50 },
    show: ['status', 'net_pnl', 'gross_pnl', 'costs', 'trades'],
  },
];

async function ask({ question, server, tool, args, show }: Step): Promise<void> {
  const client = await connectByStdio([programOf(server), '--demo']);
  const result = await client.callTool({ name: tool, arguments: args });
  await client.close();
  console.log(`\n== ${question} ${tool} (simulated data) ==\n`);
  if (result.isError) {
    console.error(textOf(result));
    process.exitCode = 1;
    return;
  }
  const shown = Object.entries(result.structuredContent ?? {}).filter(([key]) =>
    [...ALWAYS_SHOWN, ...show].includes(key),
  );
  console.log(formatResult(Object.fromEntries(shown)).join('\n'));
}

function savePage(): string {
  const page = join(mkdtempSync(join(tmpdir(), 'marketglass-demo-')), 'backtest.html');
  const flags = ['--demo', '--data-dir', 'off', '--report', page];
  execFileSync(process.execPath, [programOf('bitget'), ...flags, 'call', 'backtest', JSON.stringify(PINE_RUN)]);
  return page;
}

for (const step of STEPS) await ask(step);
console.log(`\nTo explore the Pine backtest's candles and trades, open ${savePage()} in a browser.`);
