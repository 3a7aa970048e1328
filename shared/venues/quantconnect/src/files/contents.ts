// Tells LEAN's files apart by what they hold, since users rename them.

import { isRecord, uniqueBy } from '@marketglass/core/collections';
import { looksLikeJson } from '@marketglass/core/csv';
import { COMPLETE, type Completeness, incomplete, mergeWarnings, notice } from '../completeness.ts';
import { listedTrades, type SourceKind } from '../lean/backtest.ts';
import { readChart, type Series } from '../lean/chart.ts';
import { ordersOfEvents } from '../lean/event-orders.ts';
import { isEvent } from '../lean/events.ts';
import { fieldsReader, isAbsent, isList, type List, Malformed, optionalNumber, readMap } from '../lean/fields.ts';
import { type Portfolio, readPortfolio } from '../lean/holdings.ts';
import { isOrder, type LeanOrder, readOrders } from '../lean/order.ts';
import type { ReportedTrade } from '../lean/reported-trade.ts';
import { readSummary, resultFields, type Summary, stateFields } from '../lean/summary.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';
import { LOG_START } from './log-text.ts';
import { parseJson } from './long-json.ts';
import { isOrdersCsv, isTradesCsv, readOrdersCsv } from './orders-csv.ts';
import { readTradesCsv } from './trades-csv.ts';

/** What one file holds of a run. A damaged chart or portfolio fails only the questions that need it. */
export interface RunContents {
  kind: SourceKind;
  orders: LeanOrder[];
  trades: ReportedTrade[] | null;
  summary: Summary | null;
  charts: Map<string, Series[] | Malformed>;
  /** Only a live run's files have one. */
  portfolio: Portfolio | Malformed | null;
  completeness: Completeness;
}

/** `what` completes "This file is …". */
export type Contents = RunContents | { kind: 'other'; what: string };

const API_PAGE = 100;
const replyFields = fieldsReader('the reply', ['orders', 'length', 'success', 'status', 'backtest']);

const other = (what: string): Contents => ({ kind: 'other', what });

function runOf(kind: SourceKind, parts: Partial<RunContents>): RunContents {
  const nothing = { orders: [], trades: null, summary: null, charts: new Map(), portfolio: null };
  return { kind, ...nothing, completeness: COMPLETE, ...parts };
}

/** Ids count from 1, so the highest also tells how many there should be. */
export function missingOrders(orders: LeanOrder[], stated: number | null, subject = 'The file holds'): Completeness {
  const expected = orders.reduce((max, { id }) => Math.max(max, id ?? 0), stated ?? 0);
  return expected > orders.length ? incomplete(`${subject} only ${orders.length} of ${expected} orders.`) : COMPLETE;
}

function readSavedPages(pages: List): Contents {
  const replies = Array.from(pages, (page) => {
    const { orders, length } = replyFields(page);
    return { orders: readOrders(orders), length: optionalNumber(length, 'length') ?? 0 };
  });
  const read = replies.flatMap((reply) => reply.orders);
  const orders = uniqueBy(read, ({ id, createdAt }) => `${id} ${createdAt}`);
  const stated = replies.reduce((max, { length }) => Math.max(max, length), 0);
  const mayGoOn = stated <= API_PAGE && orders.length > 0 && orders.length % API_PAGE === 0;
  return runOf('orders', {
    orders: orders.sort((a, b) => a.createdAt - b.createdAt || (a.id ?? 0) - (b.id ?? 0)),
    completeness: mergeWarnings(
      missingOrders(orders, stated),
      mayGoOn && notice('The file ends at a full page of the API, so the backtest may have more orders.'),
    ),
  });
}

/** Other programs' files have keys such as `state` too, so a key alone does not make a result. */
function isResult(value: unknown): boolean {
  const { orders, statistics, totalPerformance, state } = resultFields(value);
  const hasRunState = isRecord(state) && stateFields(state).orderCount !== undefined;
  return hasRunState || [orders, statistics, totalPerformance].some((part) => isRecord(part) || isList(part));
}

function orFault<Value>(read: () => Value): Value | Malformed {
  try {
    return read();
  } catch (error) {
    if (error instanceof Malformed) return error;
    throw error;
  }
}

function readResult(value: unknown): Contents {
  if (!isResult(value)) return other('JSON, but not a LEAN result or a saved API reply');
  const result = resultFields(value);
  const summary = readSummary(value);
  const orders = readOrders(result.orders).sort((a, b) => (a.id ?? 0) - (b.id ?? 0));
  const charts = new Map(
    Object.entries(readMap(result.charts, 'charts')).map(([name, chart]) => [name, orFault(() => readChart(chart))]),
  );
  const parts = { orders, summary, charts, trades: listedTrades(summary) };
  if (!isAbsent(result.holdings) || !isAbsent(result.cash)) {
    return runOf('live', { ...parts, portfolio: orFault(() => readPortfolio(result)) });
  }
  const isSummary = isAbsent(result.orders) && summary.orderCount !== 0 && summary.isFinished !== false;
  return isSummary
    ? runOf('summary', parts)
    : runOf('result', { ...parts, completeness: missingOrders(orders, summary.orderCount) });
}

function readList(list: List): Contents {
  const [first] = list;
  if (first === undefined) return other('an empty list');
  if (!isRecord(first)) return other('JSON, but not a list of orders');
  if (isEvent(first)) return runOf('events', { orders: ordersOfEvents(list) });
  if (isOrder(first)) return readSavedPages([{ orders: list }]);
  return isList(replyFields(first).orders) ? readSavedPages(list) : other('JSON, but not a list of orders');
}

export function readJson(parsed: unknown): Contents {
  const json = hideSecretsIn(parsed);
  if (isList(json)) return readList(json);
  const reply = replyFields(json);
  if (reply.success === false) return other('a saved API reply that reports a failure');
  if (reply.status === 'loading') return other('a saved API reply from while QuantConnect was still loading');
  if (isRecord(reply.backtest)) return readResult(reply.backtest);
  const { statistics, holdings } = resultFields(json);
  const isReply = isList(reply.orders) && statistics === undefined && holdings === undefined;
  return isReply ? readSavedPages([json]) : readResult(json);
}

export function readText(text: string): Contents {
  if (looksLikeJson(text)) return readJson(parseJson(text));
  if (text.trim() === '') return other('empty');
  if (isTradesCsv(text)) return runOf('trades', readTradesCsv(text));
  if (isOrdersCsv(text)) return runOf('orders', readOrdersCsv(text));
  return LOG_START.test(text)
    ? other('a log, which holds no orders, statistics or charts; read_backtest_logs reads it')
    : other('neither JSON nor a table with the columns of an orders CSV or a trades CSV');
}
