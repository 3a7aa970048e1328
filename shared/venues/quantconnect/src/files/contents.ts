// Tells LEAN's files apart by what they hold, since users rename them.

import { isRecord, uniqueBy } from '@marketglass/core/collections';
import { looksLikeJson } from '@marketglass/core/csv';
import { invalidInput, messageOf } from '@marketglass/core/errors';
import { requireHeap } from '@marketglass/core/heap';
import { COMPLETE, type Completeness, incomplete, mergeWarnings, notice } from '../completeness.ts';
import { runWarnings } from '../lean/backtest.ts';
import { isEvent, type OrderEvent, readEventLog } from '../lean/events.ts';
import { fieldsReader, isAbsent, optionalNumber, readMap } from '../lean/fields.ts';
import { isOrder, type LeanOrder, readOrders } from '../lean/order.ts';
import { readSummary, resultFields, type Summary, stateFields } from '../lean/summary.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';
import { isOrdersCsv, isTradesCsv, readOrdersCsv } from './orders-csv.ts';

export interface RunContents {
  kind: 'run';
  /** Null in a summary file, which has no orders. */
  orders: LeanOrder[] | null;
  /** Null in a source that holds orders alone. */
  summary: Summary | null;
  /** The charts by name. They are left unparsed, because most questions never need them. */
  charts: Record<string, unknown>;
  /** Whether LEAN wrote the orders' events to a file of their own. */
  hasEventsFile: boolean;
  /** Whether the file holds all of the run's orders. */
  completeness: Completeness;
}

export type Contents =
  | RunContents
  | { kind: 'events'; events: OrderEvent[] }
  /** `what` completes "This file is …". */
  | { kind: 'other'; what: string };

const API_PAGE = 100;
const HEAP_PER_CHARACTER = { json: 5, csv: 25 };
const replyFields = fieldsReader('the reply', ['orders', 'length', 'success', 'status', 'backtest']);

const other = (what: string): Contents => ({ kind: 'other', what });

function ordersAlone(orders: LeanOrder[], completeness: Completeness): Contents {
  return { kind: 'run', orders, summary: null, charts: {}, hasEventsFile: false, completeness };
}

/** Ids count from 1, so the highest also tells how many there should be. */
function missingOrders(orders: LeanOrder[], stated: number | null): Completeness {
  const expected = orders.reduce((max, { id }) => Math.max(max, id ?? 0), stated ?? 0);
  return expected > orders.length
    ? incomplete(`The file holds only ${orders.length} of ${expected} orders.`)
    : COMPLETE;
}

function readSavedPages(pages: unknown[]): Contents {
  const replies = pages.map(replyFields);
  const read = replies.flatMap((reply) => readOrders(reply.orders));
  const orders = uniqueBy(read, ({ id, createdAt }) => `${id} ${createdAt}`);
  const lengths = replies.map((reply) => optionalNumber(reply.length, 'length') ?? 0);
  const stated = lengths.reduce((max, length) => Math.max(max, length), 0);
  const mayGoOn = stated <= API_PAGE && orders.length > 0 && orders.length % API_PAGE === 0;
  return ordersAlone(
    orders.sort((a, b) => a.createdAt - b.createdAt || (a.id ?? 0) - (b.id ?? 0)),
    mergeWarnings(
      missingOrders(orders, stated),
      mayGoOn && notice('The file ends at a full page of the API, so the backtest may have more orders.'),
    ),
  );
}

/** Other programs' files have keys such as `state` too, so a key alone does not make a result. */
function isResult(value: unknown): boolean {
  const { orders, statistics, totalPerformance, state } = resultFields(value);
  const hasRunState = isRecord(state) && stateFields(state).orderCount !== undefined;
  return hasRunState || [orders, statistics, totalPerformance].some((part) => isRecord(part) || Array.isArray(part));
}

function readResult(value: unknown): Contents {
  if (!isResult(value)) return other('JSON, but not a LEAN result or a saved API reply');
  const result = resultFields(value);
  const summary = readSummary(value);
  const listed = readOrders(result.orders);
  const isSummary = listed.length === 0 && summary.orderCount !== 0 && isAbsent(result.orders);
  return {
    kind: 'run',
    orders: isSummary && summary.isFinished !== false ? null : listed,
    summary,
    charts: readMap(result.charts, 'charts'),
    hasEventsFile: true,
    completeness: mergeWarnings(runWarnings(summary), missingOrders(listed, summary.orderCount)),
  };
}

function readList(list: unknown[]): Contents {
  const [first] = list;
  if (first === undefined) return other('an empty list');
  if (!isRecord(first)) return other('JSON, but not a list of orders');
  if (isEvent(first)) return { kind: 'events', events: readEventLog(list) };
  if (isOrder(first)) return readSavedPages([{ orders: list }]);
  return Array.isArray(replyFields(first).orders) ? readSavedPages(list) : other('JSON, but not a list of orders');
}

function readJson(json: unknown): Contents {
  if (Array.isArray(json)) return readList(json);
  const reply = replyFields(json);
  if (reply.success === false) return other('a saved API reply that reports a failure');
  if (reply.status === 'loading') return other('a saved API reply from while QuantConnect was still loading');
  if (isRecord(reply.backtest)) return readResult(reply.backtest);
  const isReply = Array.isArray(reply.orders) && resultFields(json).statistics === undefined;
  return isReply ? readSavedPages([json]) : readResult(json);
}

function parseJson(text: string): unknown {
  try {
    return hideSecretsIn(JSON.parse(text));
  } catch (error) {
    // The parser's message quotes the text, which may be a credential, so only the position is passed on.
    const position = / at position (\d+)( \(line \d+ column \d+\))?$/.exec(messageOf(error))?.[1];
    const place = position ? ` at character ${Number(position) + 1}` : '';
    throw invalidInput(`It is not whole JSON${place}. It may be cut off or edited, or LEAN may still be writing it.`);
  }
}

export function readContents(text: string): Contents {
  const isJson = looksLikeJson(text);
  requireHeap(HEAP_PER_CHARACTER[isJson ? 'json' : 'csv'] * text.length);
  if (isJson) return readJson(parseJson(text));
  if (isTradesCsv(text)) return other('a trades CSV, which lists closed trades and not orders');
  if (text.trim() === '') return other('empty');
  if (!isOrdersCsv(text)) return other('neither JSON nor a table with the columns of an orders CSV');
  const { orders, completeness } = readOrdersCsv(text);
  return ordersAlone(orders, completeness);
}
