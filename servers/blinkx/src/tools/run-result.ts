import { setTimeout as delay } from 'node:timers/promises';
import { divide, subtract, sum } from '@marketglass/core/decimal';
import { isoTime, SECOND } from '@marketglass/core/time';
import { firstWarnings } from '@marketglass/core/warnings';
import { trustOutput } from '@marketglass/toolkit/paging';
import { fitTable, type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { orderRow } from '@marketglass/tools';
import { z } from 'zod';
import { unrealizedAt } from '../strategy/position-book.ts';
import type { Run } from '../strategy/run.ts';

const TABLE_CHARACTERS = 12_000;
const MAX_WARNINGS = 12;
export const MAX_WAIT_SECONDS = 50;

const UNFINISHED_REPLAY =
  'The replay got only as far as clock. It wakes for every sleep, at night too, so sleep a whole bar at a time.';
const FILL_RULE =
  'Orders fill whole at the last price, with no spread, queue or margin. One placed while the market is shut waits ' +
  'for the next traded price. On candles, code sees only opens and closes, ' +
  'while a resting LIMIT is also tested against highs and lows.';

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
  costs: z.number(),
  net_pnl: z.number(),
  positions: tableSchema,
  total_orders: z.number(),
  orders: tableSchema,
  total_logs: z.number(),
  logs: tableSchema,
  ...trustOutput,
});

export async function waitForEnd(run: Run, seconds: number, signal: AbortSignal): Promise<void> {
  const done = new AbortController();
  const timeUp = delay(seconds * SECOND, undefined, { signal: AbortSignal.any([signal, done.signal]) });
  await Promise.race([run.ended, timeUp.catch(() => {})]);
  done.abort();
}

export function profitOf({ plan }: Run) {
  const { book, lastPrices, orders } = plan.api.broker;
  const positions = [...book.positions.values()].map((held) => ({
    symbol: held.symbol,
    price_key: held.key,
    side: held.quantity === 0 ? 'flat' : held.quantity > 0 ? 'long' : 'short',
    quantity: Math.abs(held.quantity),
    entry_price: divide(held.basis, held.quantity),
    mark_price: lastPrices.get(held.key),
    realized_pnl: held.realized,
    unrealized_pnl: unrealizedAt(held, lastPrices.get(held.key) ?? 0),
  }));
  const realized_pnl = sum(positions.map((held) => held.realized_pnl));
  const unrealized_pnl = sum(positions.map((held) => held.unrealized_pnl));
  const costs = sum(orders.map(({ fee }) => fee ?? 0));
  return {
    positions,
    realized_pnl,
    unrealized_pnl,
    costs,
    net_pnl: subtract(sum([realized_pnl, unrealized_pnl]), costs),
  };
}

function warningsOf({ plan: { source, api, maxSeconds }, endReason }: Run): string[] {
  const count = (status: string) => api.broker.orders.filter((order) => order.status === status).length;
  const aboutPrices = [
    ...new Set([...source.warnings, ...source.keys().flatMap((key) => source.staleWarning(key) ?? [])]),
  ];
  return [
    ...(endReason ? [] : ['The run goes on. Follow it with get_strategy_run, or end it with stop_strategy.']),
    ...(endReason === 'max_seconds' ? [`The run was stopped after max_seconds (${maxSeconds} s).`] : []),
    ...(endReason === 'max_seconds' && source.mode === 'replay' ? [UNFINISHED_REPLAY] : []),
    ...(count('rejected') > 0 ? [`${count('rejected')} orders were rejected; each one's message says why.`] : []),
    ...(endReason && count('open') > 0
      ? [`${count('open')} orders were still open when the run ended, and never filled.`]
      : []),
    ...firstWarnings(aboutPrices, MAX_WARNINGS, 'prices'),
  ];
}

/** The indexes of the first order and the first log line of a page. With none, the last ones are shown. */
export type PageStart = [order: number, log: number];

function pageOf<Item>(items: Item[], from: number | undefined, limit: number, toRow: (item: Item) => Row) {
  if (from !== undefined) return fitTable(items.slice(from, from + limit).map(toRow), TABLE_CHARACTERS);
  const { columns, rows } = fitTable(items.slice(-limit).map(toRow).reverse(), TABLE_CHARACTERS);
  return { columns, rows: rows.reverse() };
}

export function presentRun(run: Run, limit = 100, pageStart?: PageStart): z.input<typeof runOutput> {
  const { source, api } = run.plan;
  api.broker.expireBy(source.now());
  const { positions, ...profit } = profitOf(run);
  const total_orders = api.broker.orders.length;
  const total_logs = run.log.lines.length;
  const orders = pageOf(api.broker.orders, pageStart?.[0], limit, orderRow);
  const logs = pageOf(run.log.lines, pageStart?.[1], limit, ({ time, ...line }) => ({ time: isoTime(time), ...line }));
  const cut = [orders.rows.length < total_orders && 'orders', logs.rows.length < total_logs && 'log lines'].filter(
    Boolean,
  );
  const isCutShort = run.status === 'failed' || (run.status === 'stopped' && source.mode === 'replay');
  return {
    run_id: run.id,
    paper: true,
    status: run.status,
    ended_because: run.endReason ?? null,
    error: run.error ?? null,
    mode: source.mode,
    fill_rule: FILL_RULE,
    clock: isoTime(source.now()),
    ...profit,
    positions: toTable(positions),
    total_orders,
    orders,
    total_logs,
    logs,
    complete: source.complete && !isCutShort,
    warnings: [
      ...warningsOf(run),
      ...(!pageStart && cut.length > 0
        ? [`These are the last ${cut.join(' and ')}. get_strategy_run pages them all.`]
        : []),
    ],
    as_of: isoTime(Date.now()),
  };
}
