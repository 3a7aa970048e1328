import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { DAY, SECOND } from '@marketglass/core/time';
import type { Answer } from '@marketglass/gate/client';
import { KEEP } from '@marketglass/store/cache';
import { backtests } from './endpoints/backtests.ts';
import { isSoundSummary } from './kept-entries.ts';
import { allCaveats, type Backtest, type Caveats, lacking, runCaveats } from './lean/backtest.ts';
import { POINTS_FETCHED } from './lean/chart.ts';
import type { LeanOrder } from './lean/order.ts';
import type { Summary } from './lean/summary.ts';
import type { QuantConnect, Report } from './quantconnect.ts';
import { missingRows, scan } from './scan.ts';
import { type RowList, windowedList } from './windows.ts';

export type BacktestIds = { projectId: number; backtestId: string };

/** All of them must fit in the cache at once, or a question asked again would never get further. */
const MAX_ORDERS = 50_000;

/** After these, asking for the rows would fail too. */
const FATAL_CODES: readonly ErrorCode[] = ['not_configured', 'auth', 'rate_limited', 'timeout'];

export function readSummaryOf(venue: QuantConnect, ids: BacktestIds): Promise<Answer<Summary>> {
  // For a moment after a run ends, its statistics can still be missing.
  const isSettled = ({ isFinished, error, statistics }: Summary) =>
    isFinished && (error || Object.keys(statistics).length);
  return venue.cached(
    backtests.read,
    ids,
    ({ data }) => (isSettled(data) ? KEEP.forever : KEEP.live),
    async () => {
      const { data, asOf } = await venue.read(backtests.read, ids);
      return { data: data.backtest, asOf };
    },
    isSoundSummary,
  );
}

/** The summary tells whether rows may be kept and how many to expect, but they are worth reading without it. */
export async function readRunState(venue: QuantConnect, ids: BacktestIds) {
  try {
    const { data: summary } = await readSummaryOf(venue, ids);
    return { summary, isFinal: summary.isFinished === true, caveats: runCaveats(summary) };
  } catch (error) {
    const { code, message } = expectedFailure(error);
    if (FATAL_CODES.includes(code)) throw error;
    const caveats = lacking(`Whether the backtest has finished is unknown (${code}): ${message}`);
    return { summary: null, isFinal: false, caveats };
  }
}

/** The venue spreads its points over the span asked for. Its dates are local, hence the days to spare. */
export function chartParams(ids: BacktestIds, summary: Summary, name: string, from?: number, to?: number) {
  const start = Math.floor((from ?? Math.max(0, (summary.start ?? 0) - DAY)) / SECOND);
  const end = Math.floor((to ?? (summary.end ?? Date.now()) + 2 * DAY) / SECOND);
  return { ...ids, name, count: POINTS_FETCHED, start, end };
}

export interface OrderList {
  list: RowList<LeanOrder>;
  summary: Summary | null;
  caveats: Caveats;
}

export async function openCloudOrders(venue: QuantConnect, ids: BacktestIds, report: Report): Promise<OrderList> {
  const { summary, isFinal, caveats } = await readRunState(venue, ids);
  const orders = {
    noun: 'orders',
    width: 100,
    endpoint: backtests.orders,
    params: ids,
    isFinal,
    expected: isFinal ? summary?.orderCount : null,
    doubtsEmpty: true,
    idOf: (order: LeanOrder) => order.id,
    // Ids count up from 1, so row n holds an id above n.
    isBefore: (order: LeanOrder, start: number) => start > 0 && (order.id ?? 0) <= start,
  };
  return { list: windowedList(venue, orders, report), summary, caveats };
}

export async function readCloudBacktest(venue: QuantConnect, ids: BacktestIds, report: Report): Promise<Backtest> {
  const { list, summary, caveats } = await openCloudOrders(venue, ids, report);
  const tooMany = new CodedError(
    'limit_exceeded',
    `The backtest has over ${MAX_ORDERS} orders, the most that are read through the API. Download its result and pass path.`,
  );
  if ((summary?.orderCount ?? 0) > MAX_ORDERS) throw tooMany;
  const read = await scan(list, { from: 0, wanted: MAX_ORDERS + 1, timing: venue.runtime.timing, report });
  if (read.found.length > MAX_ORDERS) throw tooMany;
  if (read.interruption) {
    const { code, message } = read.interruption;
    throw new CodedError(
      code,
      `${message} A finished backtest's orders are kept, so asking again goes on from there.`,
      read.interruption,
    );
  }
  const orders = read.found.map(({ row }) => row);
  return { orders, summary, asOf: read.asOf, ...allCaveats(caveats, missingRows(list, read)) };
}
