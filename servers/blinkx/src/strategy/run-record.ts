import { thin } from '@marketglass/backtest/report/curve';
import { sum } from '@marketglass/core/decimal';
import { MINUTE } from '@marketglass/core/time';
import { reportOfSamples } from '@marketglass/performance/report';
import { orderRow } from '@marketglass/tools';
import { IST } from '@marketglass/venue-blinkx';
import type { Account } from '../broker/account.ts';
import { itemise } from '../broker/charges.ts';
import type { Run } from './run.ts';
import type { Log } from './run-log.ts';
import { assumptionsOf, fillRuleOf, warningsOf } from './run-notes.ts';
import { orderOf, positionRows, tradeOf } from './run-rows.ts';

export const IST_OFFSET_MS = IST.zoneMinutes * MINUTE;
const KEPT_POINTS = 1000;
const SHOWN_POINTS = 20;

export type EquityPoint = [time: number, equity: number, drawdownPct: number];

/** The report comes from the whole curve, which is thinned only afterwards. */
function performanceOf({ curve, startingBalance }: Account, now: number, netProfit: number) {
  // The curve ends at the run's clock, which may have moved on since the last price.
  const endsNow = curve.time.length > 1 && curve.time.at(-1) === now;
  const time = new Float64Array(curve.time.length + (endsNow ? 0 : 1)).fill(now);
  time.set(curve.time);
  const equity = new Float64Array(time.length);
  const drawdownPct = new Float64Array(time.length);
  const last = time.length - 1;
  let peak = startingBalance;
  for (let point = 0; point <= last; point++) {
    // The running profit is a sum of many small steps, so its binary noise is rounded off.
    const sampled = Math.round((startingBalance + (curve.profit[point] ?? 0)) * 1e6) / 1e6;
    const value = point === last ? sum([startingBalance, netProfit]) : sampled;
    peak = Math.max(peak, value);
    equity[point] = value;
    drawdownPct[point] = 100 * (1 - value / peak);
  }
  const whole = { time, equity, drawdownPct, benchmark: equity };
  const pointsOf = (count: number) => {
    const kept = thin(whole, count);
    return Array.from(
      kept.time,
      (at, point): EquityPoint => [at, kept.equity[point] ?? 0, kept.drawdownPct[point] ?? 0],
    );
  };
  return {
    report: reportOfSamples({ time, value: equity }, { zone: { offset: IST_OFFSET_MS } }),
    curve: pointsOf(KEPT_POINTS),
    outline: pointsOf(SHOWN_POINTS),
    curvePoints: time.length,
  };
}

export function summaryOf({ id, plan, status, startedAt, error }: Run) {
  const { broker } = plan.api;
  return {
    id,
    sessionId: plan.sessionId,
    mode: plan.source.mode,
    status,
    startedAt,
    orders: broker.entries.length,
    netPnl: broker.account.profit().net,
    errorType: error?.type ?? null,
  };
}

export type RunSummary = ReturnType<typeof summaryOf>;

/** Everything that the tools show of a run, as plain JSON. Raise the format of the store's `strategies` with its shape. */
export function recordOf(run: Run) {
  const { source, api, name } = run.plan;
  const { account, settings, entries } = api.broker;
  const clock = source.now();
  const profit = account.profit();
  const isCutShort = run.status === 'failed' || (run.status === 'stopped' && source.mode === 'replay');
  const log: Log = { lines: run.log.lines, dropped: run.log.dropped };
  return {
    summary: summaryOf(run),
    name,
    endReason: run.endReason ?? null,
    error: run.error ?? null,
    clock,
    fillRule: fillRuleOf(settings),
    assumptions: assumptionsOf(api),
    profit,
    charges: itemise(account.fills),
    startingBalance: account.startingBalance,
    freeFunds: settings.startingBalance === undefined ? null : account.funds().free,
    positions: positionRows(account),
    orders: entries.map((entry) => orderRow(orderOf(entry))),
    trades: account.roundTrips.map((trip) => tradeOf(trip, account)),
    log,
    ...performanceOf(account, clock, profit.net),
    complete: source.complete && !isCutShort,
    warnings: warningsOf(run),
  };
}

export type RunRecord = ReturnType<typeof recordOf>;
