import { sum } from '@marketglass/core/decimal';
import { isoOrNull, isoTime } from '@marketglass/core/time';
import { trustOutput } from '@marketglass/toolkit/paging';
import { fitTable, type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import type { LogLine } from '../strategy/run-log.ts';
import type { EquityPoint, RunRecord } from '../strategy/run-record.ts';
import type { PaperTrade } from '../strategy/run-rows.ts';

export const MAX_WAIT_SECONDS = 50;
/** A result may take 40,000 characters, of which this leaves some for the warnings about paging. */
export const RESULT_CHARACTERS = 38_000;
const TABLE_CHARACTERS = 12_000;

export const runOutput = z.object({
  run_id: z.string(),
  paper: z.boolean(),
  status: z.enum(['running', 'finished', 'failed', 'stopped']),
  ended_because: z.string().nullable(),
  error: z
    .object({ type: z.string(), message: z.string(), line: z.number().nullable(), traceback: z.string() })
    .nullable(),
  mode: z.string(),
  fill_rule: z.string(),
  clock: z.string(),
  realized_pnl: z.number(),
  unrealized_pnl: z.number(),
  gross_pnl: z.number(),
  costs: z.number(),
  net_pnl: z.number(),
  charges: z.record(z.string(), z.number()),
  starting_balance: z.number(),
  ending_balance: z.number(),
  free_funds: z.number().nullable(),
  assumptions: z.record(z.string(), z.unknown()),
  positions: tableSchema,
  total_trades: z.number(),
  trades: tableSchema,
  equity: tableSchema,
  total_orders: z.number(),
  orders: tableSchema,
  total_logs: z.number(),
  logs: tableSchema,
  ...trustOutput,
});

/** The indexes of a page's first order, log line and trade. With none, the last ones are shown. */
export type PageStart = [order: number, log: number, trade: number];

const logRow = ([time, level, message]: LogLine) => ({ time: isoTime(time), level, message });

export const equityRow = ([time, equity, drawdownPct]: EquityPoint) => ({
  time: isoTime(time),
  equity,
  drawdown_pct: Number(drawdownPct.toFixed(4)),
});

const tradeRow = (trade: PaperTrade) => ({
  symbol: trade.symbol,
  product: trade.product,
  side: trade.side,
  quantity: trade.quantity,
  entry_time: isoTime(trade.entryTime),
  entry_price: trade.entryPrice,
  exit_time: isoOrNull(trade.exitTime),
  exit_price: trade.exitPrice,
  gross_pnl: trade.grossPnl,
  costs: trade.charges,
  net_pnl: trade.pnl,
  exit_reason: trade.exitReason,
});

/** Makes a function that gives a page of rows, from an index or else from the end. */
function pager(limit: number, characters: number) {
  return <Item>(items: Item[], from: number | undefined, toRow: (item: Item) => Row) => {
    if (from !== undefined) return fitTable(items.slice(from, from + limit).map(toRow), characters);
    const { columns, rows } = fitTable(items.slice(-limit).map(toRow).reverse(), characters);
    return { columns, rows: rows.reverse() };
  };
}

/** What every result about a run starts with. */
export function runHeadline(record: RunRecord) {
  const { summary, profit, log } = record;
  const cutLog = `The log was cut: its first ${log.lines.length} lines are kept, and ${log.dropped} later ones are not.`;
  return {
    run_id: summary.id,
    paper: true,
    status: summary.status,
    ended_because: record.endReason,
    error: record.error,
    mode: summary.mode,
    fill_rule: record.fillRule,
    clock: isoTime(record.clock),
    realized_pnl: profit.realized,
    unrealized_pnl: profit.unrealized,
    gross_pnl: profit.gross,
    costs: profit.charges,
    net_pnl: profit.net,
    charges: record.charges,
    starting_balance: record.startingBalance,
    ending_balance: sum([record.startingBalance, profit.net]),
    free_funds: record.freeFunds,
    assumptions: record.assumptions,
    total_trades: record.trades.length,
    total_orders: record.orders.length,
    total_logs: log.lines.length,
    complete: record.complete && log.dropped === 0,
    warnings: [...record.warnings, ...(log.dropped > 0 ? [cutLog] : [])],
    as_of: isoTime(Date.now()),
  };
}

export function presentRun(record: RunRecord, limit = 100, pageStart?: PageStart): z.input<typeof runOutput> {
  const { complete, warnings, as_of, total_trades, total_orders, total_logs, ...headline } = runHeadline(record);
  const positions = toTable(record.positions);
  const equity = toTable(record.outline.map(equityRow));
  const room = RESULT_CHARACTERS - JSON.stringify([headline, positions, equity, warnings]).length;
  const pageOf = pager(limit, Math.min(TABLE_CHARACTERS, room / 3));
  const orders = pageOf(record.orders, pageStart?.[0], (row) => row);
  const logs = pageOf(record.log.lines, pageStart?.[1], logRow);
  const trades = pageOf(record.trades, pageStart?.[2], tradeRow);
  const cut = [
    trades.rows.length < total_trades && 'trades',
    orders.rows.length < total_orders && 'orders',
    logs.rows.length < total_logs && 'log lines',
  ].filter(Boolean);
  if (!pageStart && cut.length > 0)
    warnings.push(`These are the last ${cut.join(' and ')}. get_strategy_run pages them all.`);
  return {
    ...headline,
    positions,
    total_trades,
    trades,
    equity,
    total_orders,
    orders,
    total_logs,
    logs,
    complete,
    warnings,
    as_of,
  };
}
