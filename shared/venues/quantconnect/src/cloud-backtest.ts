import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import type { Answer } from '@marketglass/gate/client';
import { type ReportProgress, scan } from '@marketglass/markets/paging/by-offset';
import { KEEP } from '@marketglass/store/cache';
import { ordersHaveBlanks, summaryHasBlanks } from './blanks.ts';
import { isValidSummary } from './cache-checks.ts';
import type { QuantConnectClient } from './client.ts';
import { type Completeness, incomplete, mergeWarnings } from './completeness.ts';
import { backtests } from './endpoints/backtests.ts';
import { type Backtest, listedTrades, runWarnings } from './lean/backtest.ts';
import type { LeanOrder } from './lean/order.ts';
import { lacksDetails, type ReportedTrade, withUnknownDetails } from './lean/reported-trade.ts';
import type { Summary } from './lean/summary.ts';
import { holdingOrders } from './lists/held-orders.ts';
import { missingRows, pagedList, type RunList } from './lists/paged-list.ts';
import { countOrders, onceInCall } from './memory/input-limit.ts';

export type BacktestIds = { projectId: number; backtestId: string };

/** At 100 orders a request, more would take over a minute to fetch. */
const MAX_ORDERS = 50_000;

/** After one of these failures, asking for the rows would fail too. */
const FATAL_CODES: readonly ErrorCode[] = ['not_configured', 'auth', 'rate_limited', 'timeout'];

function cachedSummary(client: QuantConnectClient, ids: BacktestIds, key: unknown): Promise<Answer<Summary>> {
  const keepMs = ({ data }: Answer<Summary>) => (data.isFinished && !summaryHasBlanks(data) ? KEEP.forever : KEEP.live);
  async function load() {
    const { data, asOf } = await client.read(backtests.read, ids);
    return { data: data.backtest, asOf };
  }
  return client.cached(backtests.read, key, keepMs, load, isValidSummary);
}

export async function readCloudSummary(client: QuantConnectClient, ids: BacktestIds): Promise<Answer<Summary>> {
  const answer = await onceInCall(`summary ${ids.projectId} ${ids.backtestId}`, () => cachedSummary(client, ids, ids));
  const { trades } = answer.data;
  return lacksDetails(trades) ? { ...answer, data: { ...answer.data, trades: withUnknownDetails(trades) } } : answer;
}

/** The closed trades with their fees and excursions, which are fetched once more if the store holds them without. */
export async function readDetailedTrades(client: QuantConnectClient, ids: BacktestIds): Promise<ReportedTrade[]> {
  const { trades } = (await cachedSummary(client, ids, ids)).data;
  return lacksDetails(trades) ? (await cachedSummary(client, ids, [ids, 'detailed trades'])).data.trades : trades;
}

interface RunState {
  summary: Summary | null;
  isFinal: boolean;
  completeness: Completeness;
}

async function requireRunState(client: QuantConnectClient, ids: BacktestIds): Promise<RunState> {
  const { data: summary } = await readCloudSummary(client, ids);
  return { summary, isFinal: summary.isFinished === true, completeness: runWarnings(summary) };
}

/** The summary tells whether rows may be kept and how many to expect, but they are worth listing without it. */
export async function readRunState(client: QuantConnectClient, ids: BacktestIds): Promise<RunState> {
  try {
    return await requireRunState(client, ids);
  } catch (error) {
    const { code, message } = expectedFailure(error);
    if (FATAL_CODES.includes(code)) throw error;
    const completeness = incomplete(`Whether the backtest has finished is unknown (${code}): ${message}`);
    return { summary: null, isFinal: false, completeness };
  }
}

export interface OrderList extends RunList<LeanOrder> {
  summary: Summary | null;
}

function orderListOf(
  client: QuantConnectClient,
  ids: BacktestIds,
  { summary, isFinal, completeness }: RunState,
  report: ReportProgress,
  mustFit = false,
): OrderList {
  const orders = {
    noun: 'orders',
    width: 100,
    endpoint: backtests.orders,
    params: ids,
    isFinal,
    expected: isFinal ? summary?.orderCount : null,
    doubtsEmpty: true,
    hasBlanks: ordersHaveBlanks,
    idOf: (order: LeanOrder) => order.id,
    // Ids count up from 1, so row n holds an id above n.
    isBefore: (order: LeanOrder, start: number) => start > 0 && (order.id ?? 0) <= start,
  };
  const list = pagedList(client, orders, report);
  const key = `${client.signed.cacheScope} orders ${ids.projectId} ${ids.backtestId}`;
  return { list: isFinal ? holdingOrders(list, key, client.runtime, mustFit) : list, summary, completeness };
}

/** The orders to list, with the summary if it can be read. */
export async function openCloudOrders(client: QuantConnectClient, ids: BacktestIds, report: ReportProgress) {
  return orderListOf(client, ids, await readRunState(client, ids), report);
}

/** The orders to work figures from. That needs the summary, which holds LEAN's trades and the account's currency. */
export async function openCloudRun(
  client: QuantConnectClient,
  ids: BacktestIds,
  report: ReportProgress,
  { mustFit = false } = {},
) {
  return orderListOf(client, ids, await requireRunState(client, ids), report, mustFit);
}

async function fetchBacktest(client: QuantConnectClient, ids: BacktestIds, report: ReportProgress): Promise<Backtest> {
  const { list, summary, completeness } = await openCloudRun(client, ids, report, { mustFit: true });
  const tooMany = new CodedError(
    'limit_exceeded',
    `The backtest has over ${MAX_ORDERS} orders, the most that are read through the API. Download its result and pass path.`,
  );
  if ((summary?.orderCount ?? 0) > MAX_ORDERS) throw tooMany;
  const read = await scan(list, { from: 0, wanted: MAX_ORDERS + 1, timing: client.runtime.timing, report });
  if (read.found.length > MAX_ORDERS) throw tooMany;
  if (read.interruption) {
    const { code, message } = read.interruption;
    if (code === 'limit_exceeded') throw read.interruption;
    throw new CodedError(
      code,
      `${message} A finished backtest's orders are kept, so asking again goes on from there.`,
      read.interruption,
    );
  }
  return {
    kind: 'result',
    orders: read.found.map(({ row }) => row),
    trades: listedTrades(summary),
    summary,
    asOf: read.asOf,
    ...mergeWarnings(completeness, missingRows(list, read)),
  };
}

export async function readCloudBacktest(client: QuantConnectClient, ids: BacktestIds, report: ReportProgress) {
  const key = `backtest ${ids.projectId} ${ids.backtestId}`;
  const backtest = await onceInCall(key, () => fetchBacktest(client, ids, report));
  countOrders(key, backtest.orders);
  return backtest;
}
